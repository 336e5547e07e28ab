"use client";

import type { Endpoint } from "@/lib/endpoints/resource.ts";
import { Field, Input, RadioGroup, Textarea } from "../ui/field.tsx";
import type { Privileges } from "./actions.ts";
import { bodyFormats, formatSeconds, legacySchemes, orderings } from "./wording.ts";

export interface FieldsProps {
  endpoint: Endpoint;
  privileges: Privileges;
}

const asCode = { spellCheck: false, className: "font-mono text-xs/5" };

export function UrlField({ endpoint, privileges }: { endpoint?: Endpoint; privileges: Privileges }) {
  const hasCredentials = endpoint && (endpoint.headers.length > 0 || endpoint.tlsParts.includes("cert"));
  const hint = hasCredentials
    ? "Moving to another host or port removes the custom headers and the client certificate."
    : `HTTPS, ${privileges.isCustomer ? "at a public address" : "or plain HTTP to an allowlisted target"}.`;
  return (
    <Field name="url" label="URL" hint={hint}>
      <Input type="url" defaultValue={endpoint?.url ?? ""} placeholder="https://example.com/webhooks" />
    </Field>
  );
}

export function NameField({ endpoint }: { endpoint?: Endpoint }) {
  return (
    <Field name="name" label="Name" optional>
      <Input defaultValue={endpoint?.name ?? ""} />
    </Field>
  );
}

export function AllowlistField({ endpoint }: { endpoint?: Endpoint }) {
  return (
    <Field
      name="internalAllowlist"
      label="Internal allowlist"
      optional
      hint="Private addresses are refused unless listed here: addresses, CIDR blocks, host names or .suffix names."
    >
      <Input defaultValue={endpoint?.internalAllowlist.join(", ")} {...asCode} />
    </Field>
  );
}

export function GeneralFields({ endpoint, privileges }: FieldsProps) {
  const { isInstanceAdmin } = privileges;
  const hasUrl = endpoint.kind === "http";
  const metadata = Object.keys(endpoint.metadata).length > 0 ? JSON.stringify(endpoint.metadata, null, 2) : "";
  return (
    <>
      <NameField endpoint={endpoint} />
      {hasUrl && (isInstanceAdmin || endpoint.internalAllowlist.length === 0) && (
        <UrlField endpoint={endpoint} privileges={privileges} />
      )}
      {hasUrl && isInstanceAdmin && <AllowlistField endpoint={endpoint} />}
      <Field name="description" label="Description" optional>
        <Textarea defaultValue={endpoint.description ?? ""} />
      </Field>
      <Field name="metadata" label="Metadata" optional hint='A JSON object of texts, such as {"team": "billing"}.'>
        <Textarea defaultValue={metadata} {...asCode} />
      </Field>
    </>
  );
}

export function RetryFields({ endpoint }: FieldsProps) {
  return (
    <>
      <Field
        name="retrySchedule"
        label="Retry schedule"
        hint="The wait before each retry, such as 5s, 5m, 2h, 1d. Leave it empty for one attempt."
      >
        <Input defaultValue={endpoint.retrySchedule.map(formatSeconds).join(", ")} {...asCode} />
      </Field>
      <Field name="timeoutSeconds" label="Timeout in seconds" hint="For the whole request. At most 60.">
        <Input inputMode="numeric" defaultValue={endpoint.timeoutSeconds} />
      </Field>
    </>
  );
}

export function PaceFields({ endpoint: { rateLimit, maxConcurrency, ordering } }: FieldsProps) {
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <Field name="rateLimit.limit" label="Rate limit" hint="Requests. Empty is no limit.">
          <Input inputMode="numeric" defaultValue={rateLimit?.limit} />
        </Field>
        <Field name="rateLimit.periodSeconds" label="Per" hint="Such as 1s, 1m or 1h.">
          <Input defaultValue={formatSeconds(rateLimit?.periodSeconds ?? 1)} />
        </Field>
      </div>
      <Field name="maxConcurrency" label="Requests at once" hint="Across all workers.">
        <Input inputMode="numeric" defaultValue={maxConcurrency} />
      </Field>
      <RadioGroup name="ordering" label="Ordering" options={orderings} defaultValue={ordering} />
    </>
  );
}

export function BodyFields({ endpoint }: FieldsProps) {
  return <RadioGroup name="bodyFormat" label="Format" options={bodyFormats} defaultValue={endpoint.bodyFormat} />;
}

export function HeaderFields({ endpoint }: FieldsProps) {
  return (
    <Field
      name="headers"
      label="Headers"
      hint="One Name: value to a line. Stored values are never shown, so enter them all."
    >
      <Textarea
        defaultValue={endpoint.headers.map((name) => `${name}: `).join("\n")}
        placeholder="Authorization: Bearer …"
        {...asCode}
      />
    </Field>
  );
}

export function TlsFields() {
  return (
    <>
      <Field name="tls.ca" label="Private authority" optional hint="Trusted in place of the public authorities.">
        <Textarea placeholder="-----BEGIN CERTIFICATE-----" {...asCode} />
      </Field>
      <Field name="tls.cert" label="Client certificate" optional>
        <Textarea placeholder="-----BEGIN CERTIFICATE-----" {...asCode} />
      </Field>
      <Field name="tls.key" label="Client key" optional hint="Saving replaces all three.">
        <Textarea placeholder="PEM, with no passphrase" {...asCode} />
      </Field>
    </>
  );
}

export function LegacyFields({ endpoint: { legacySignature } }: FieldsProps) {
  return (
    <>
      <RadioGroup
        name="legacySignature.scheme"
        label="Scheme"
        options={legacySchemes}
        defaultValue={legacySignature?.scheme ?? "timestamped"}
      />
      <Field name="legacySignature.secret" label="Secret" hint="The one that the receiver already has.">
        <Input {...asCode} />
      </Field>
      <Field
        name="legacySignature.headerName"
        label="Signature header"
        optional
        hint="Empty keeps the scheme's own name."
      >
        <Input defaultValue={legacySignature?.headerName ?? ""} {...asCode} />
      </Field>
    </>
  );
}
