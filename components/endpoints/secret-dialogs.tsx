"use client";

import type { Secret } from "@/lib/secrets/resource.ts";
import { ActionDialog } from "../ui/action-dialog.tsx";
import { CodeBlock } from "../ui/code.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Field, Input, RadioGroup, Select } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import type { EndpointActions, Privileges } from "./actions.ts";
import { signatureKinds } from "./wording.ts";

type Needs<Action extends keyof EndpointActions> = Required<Pick<EndpointActions, Action>>;

/** Where a new secret comes from. With all of them left empty, it is generated. */
export function SecretFields({ privileges, defaultKind }: { privileges: Privileges; defaultKind: string }) {
  return (
    <>
      <Field name="signatureKind" label="Signature" hint="With Ed25519, the receiver holds only a public key.">
        <Select>
          {Object.entries({ "": defaultKind, ...signatureKinds }).map(([kind, label]) => (
            <option key={kind} value={kind}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {privileges.isAdmin && (
        <Field
          name="secret"
          label="Import a secret"
          optional
          hint="A whsec_ secret or a whsk_ key that you already have."
        >
          <Input spellCheck={false} className="font-mono" />
        </Field>
      )}
      {privileges.isInstanceAdmin && (
        <Field
          name="secretEnvironmentVariable"
          label="Environment variable"
          optional
          hint="The workers read the secret from it, and it is never shown."
        >
          <Input placeholder="WEBHOOKS_ENDPOINT_SECRET_…" spellCheck={false} className="font-mono" />
        </Field>
      )}
    </>
  );
}

/** What the receiver needs. Of a key pair that is the public half, so the private one is not shown. */
export function ReceiverKey({ secret, publicKey }: { secret?: string; publicKey: string | null }) {
  if (publicKey) return <CodeBlock label="Public key" text={publicKey} />;
  return secret && <CodeBlock label="Signing secret" text={secret} />;
}

const overlaps = {
  "24h": { label: "In 24 hours", hint: "Until then, requests carry both signatures, so nothing fails." },
  "7d": { label: "In 7 days", hint: "For a receiver that is deployed less often." },
  "0s": { label: "Now", hint: "For a leaked secret. Requests fail until the receiver has the new one." },
};

export function RotateDialog({ rotate, privileges }: Needs<"rotate"> & { privileges: Privileges }) {
  return (
    <ActionDialog
      title="Rotate signing secret"
      description="A new secret starts signing at once."
      confirm="Rotate signing secret"
      action={rotate}
      result={(added) => (
        <>
          <Notice tone="good" title="The new secret is signing.">
            Give it to the receiver.
          </Notice>
          <ReceiverKey {...added} />
        </>
      )}
    >
      <RadioGroup name="overlap" label="The old secret stops signing" options={overlaps} defaultValue="24h" />
      <Disclosure summary="Choose the new secret">
        <SecretFields privileges={privileges} defaultKind="The same as now" />
      </Disclosure>
    </ActionDialog>
  );
}

export function RevealDialog({ secret, reveal }: Needs<"reveal"> & { secret: Secret }) {
  return (
    <ActionDialog
      title="Reveal secret"
      description="Whoever has it can forge webhooks to this endpoint. The audit log records that you saw it."
      confirm="Reveal secret"
      action={() => reveal(secret.id)}
      result={(revealed) => (
        <CodeBlock label={secret.publicKey ? "Private key" : "Signing secret"} text={revealed.secret} />
      )}
    />
  );
}

export function RevokeDialog({ secret, isLast, revoke }: Needs<"revoke"> & { secret: Secret; isLast: boolean }) {
  return (
    <ActionDialog
      title="Revoke secret"
      description={`${secret.fingerprint ?? secret.environmentVariable} stops signing at once, for good.`}
      confirm="Revoke secret"
      destructive
      action={() => revoke(secret.id)}
      result={() => <Notice tone="good">The secret was revoked.</Notice>}
    >
      {isLast && (
        <Notice tone="warn" title="No other secret is signing.">
          Deliveries will wait until there is one. To replace it in one step, rotate instead.
        </Notice>
      )}
    </ActionDialog>
  );
}
