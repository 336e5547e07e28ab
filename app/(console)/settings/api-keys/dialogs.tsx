"use client";

import { TenantInput } from "@/app/_components/tenant-input.tsx";
import { useTenant, useUser } from "@/app/_components/user.tsx";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { CodeBlock } from "@/components/ui/code.tsx";
import { Field, Input, RadioGroup, Select } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import type { ApiKey } from "@/lib/api-keys/resource.ts";
import { roleChoices } from "../roles.ts";
import { createApiKeyAction, revokeApiKeyAction } from "./actions.ts";

export function CreateKeyDialog() {
  const { tenantId: ownTenant } = useUser();
  const tenant = useTenant();
  return (
    <ActionDialog
      title="Create API key"
      confirm="Create key"
      action={createApiKeyAction}
      result={({ key }) => (
        <>
          <Notice tone="warn" title="Copy it now.">
            Hookwell keeps only a hash, and cannot show it again.
          </Notice>
          <CodeBlock label="API key" text={key} />
        </>
      )}
    >
      <Field name="name" label="Name" hint="What will use it.">
        <Input />
      </Field>
      <RadioGroup name="role" label="Role" options={roleChoices} defaultValue="manage" />
      {!ownTenant && (
        <Field name="tenantId" label="Tenant" optional hint="Leave empty for the whole instance.">
          <TenantInput defaultValue={tenant} />
        </Field>
      )}
      <Field name="expiresAt" label="Expires">
        <Select>
          <option value="">Never</option>
          {[7, 30, 90, 365].map((days) => (
            <option key={days} value={days}>
              In {days} days
            </option>
          ))}
        </Select>
      </Field>
    </ActionDialog>
  );
}

export function RevokeKeyDialog({ apiKey: { id, name } }: { apiKey: ApiKey }) {
  return (
    <ActionDialog
      title="Revoke API key"
      description={`Requests with ${name} are refused within a second, for good.`}
      confirm="Revoke key"
      destructive
      action={() => revokeApiKeyAction(id)}
      result={() => <Notice tone="good">{name} was revoked.</Notice>}
    />
  );
}
