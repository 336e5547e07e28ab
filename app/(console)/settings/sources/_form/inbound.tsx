import { numberOf } from "@/app/_forms/fields.ts";
import { splitList } from "@/components/lists.ts";
import { type SourceOf, schemeLabels } from "@/components/sources/kinds.ts";
import { Field, Input, Select } from "@/components/ui/field.tsx";
import { NameField, Pair, TenantField, type TextOf } from "./shared.tsx";

export function readInbound(form: FormData, text: TextOf) {
  const limit = text("requestsPerMinute");
  return {
    name: text("name"),
    tenant: text("tenant"),
    scheme: text("scheme"),
    secret: text("secret"),
    keepHeaders: splitList(form.get("keepHeaders")),
    requestsPerMinute: limit ? numberOf(limit) : null,
  };
}

export function InboundFields({ source }: { source?: SourceOf<"inbound"> }) {
  return (
    <Pair>
      {!source && (
        <>
          <NameField hint="Types are inbound.<name>.<type>." />
          <TenantField />
          <Field name="scheme" label="Scheme" hint="How the provider signs its requests.">
            <Select>
              {Object.entries(schemeLabels).map(([scheme, label]) => (
                <option key={scheme} value={scheme}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          <Field name="secret" label="Secret" hint="As the provider shows it. It is never shown again.">
            <Input type="password" autoComplete="new-password" />
          </Field>
        </>
      )}
      <Field
        name="keepHeaders"
        label="Headers to keep"
        optional
        hint="Names, with commas. With any, data is {headers, body}."
      >
        <Input defaultValue={source?.keepHeaders.join(", ")} spellCheck={false} />
      </Field>
      <Field name="requestsPerMinute" label="Requests a minute" optional hint="Empty takes the instance's limit.">
        <Input inputMode="numeric" defaultValue={source?.requestsPerMinute ?? ""} />
      </Field>
    </Pair>
  );
}
