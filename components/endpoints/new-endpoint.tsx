"use client";

import { type ReactNode, useState } from "react";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import type { Snippet } from "@/lib/signing/snippets.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { RadioGroup } from "../ui/field.tsx";
import { Form, type FormProps, SubmitButton } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import type { Privileges } from "./actions.ts";
import { AllowlistField, NameField, UrlField } from "./fields.tsx";
import { ReceiverKey, SecretFields } from "./secret-dialogs.tsx";
import { Verification } from "./verification.tsx";
import { nameOf } from "./wording.ts";

type Created = Endpoint & { secret?: string };

interface NewEndpointProps {
  create: FormProps<Created>["action"];
  privileges: Privileges;
  snippets: Record<"v1" | "v1a", Snippet[]>;
  listHref: string;
  hrefOf(endpoint: Endpoint): string;
  /** A field named `tenantId`, where there is a choice. */
  tenantField?: ReactNode;
  /** An `EventTypePicker`. */
  children: ReactNode;
}

const kinds = {
  http: { label: "Push to a URL", hint: "Each event is sent as a signed POST." },
  pull: { label: "Pull", hint: "For a consumer that cannot be reached: it asks for its deliveries." },
};

export function NewEndpoint({
  create,
  privileges,
  snippets,
  listHref,
  hrefOf,
  tenantField,
  children,
}: NewEndpointProps) {
  const [kind, setKind] = useState("http");
  const [created, setCreated] = useState<Created>();

  if (created) {
    const next = (
      <ButtonLink variant="primary" href={hrefOf(created)} autoFocus className="w-fit">
        Go to the endpoint
      </ButtonLink>
    );
    return (
      <div className="flex max-w-3xl flex-col gap-4">
        <Notice tone="good" title={`${nameOf(created)} was created.`}>
          Give the receiver its secret, then send a test event from the endpoint's page.
        </Notice>
        <ReceiverKey {...created} />
        <Verification snippets={snippets[created.signatureKind ?? "v1"]} />
        {next}
      </div>
    );
  }

  return (
    <div className="max-w-3xl">
      <Form action={create} onDone={setCreated}>
        <Card title="Destination">
          <div className="flex flex-col gap-4">
            {tenantField}
            {!privileges.isCustomer && (
              <RadioGroup name="kind" label="Kind" options={kinds} defaultValue="http" onChange={setKind} />
            )}
            <fieldset disabled={kind !== "http"} className="flex flex-col gap-4 disabled:hidden">
              <UrlField privileges={privileges} />
              {privileges.isInstanceAdmin && <AllowlistField />}
            </fieldset>
            <NameField />
            <Disclosure summary="Choose the signing secret">
              <SecretFields
                privileges={privileges}
                defaultKind={`Default: HMAC-SHA256${privileges.isAdmin ? ", or that of an imported key" : ""}`}
              />
            </Disclosure>
          </div>
        </Card>
        {children}
        <div className="flex justify-end gap-2">
          <ButtonLink href={listHref}>Cancel</ButtonLink>
          <SubmitButton>Create endpoint</SubmitButton>
        </div>
      </Form>
    </div>
  );
}
