"use client";

import { useState } from "react";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { Field, Input } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import type { Tenant } from "@/lib/tenants/resource.ts";
import { addTenantAction, deleteTenantAction, renameTenantAction } from "./actions.ts";

function NameField({ tenant }: { tenant?: Tenant }) {
  return (
    <Field name="name" label="Name" optional>
      <Input defaultValue={tenant?.name ?? ""} />
    </Field>
  );
}

export function AddTenantDialog() {
  return (
    <ActionDialog title="Add tenant" confirm="Add tenant" action={addTenantAction} result="Tenant added.">
      <Field name="id" label="Id" hint="Your own id for this customer. It cannot be changed.">
        <Input spellCheck={false} className="font-mono" />
      </Field>
      <NameField />
    </ActionDialog>
  );
}

export function RenameTenantDialog({ tenant }: { tenant: Tenant }) {
  return (
    <ActionDialog
      title={`Rename ${tenant.id}`}
      confirm="Save"
      action={(form) => renameTenantAction(tenant.id, form)}
      result="Tenant renamed."
    >
      <NameField tenant={tenant} />
    </ActionDialog>
  );
}

export function DeleteTenantDialog({ tenant: { id } }: { tenant: Tenant }) {
  const [typed, setTyped] = useState("");
  return (
    <ActionDialog
      title="Delete tenant"
      description={`The endpoints, events and deliveries of ${id} are erased, and its API keys revoked. The id cannot be used again.`}
      confirm="Delete tenant"
      destructive
      disabled={typed.trim() !== id}
      action={() => deleteTenantAction(id)}
      result={() => <Notice tone="good">{id} was deleted. Its data is being erased.</Notice>}
    >
      <Field name="confirmation" label={`Type ${id} to confirm`}>
        <Input value={typed} onChange={({ target }) => setTyped(target.value)} spellCheck={false} />
      </Field>
    </ActionDialog>
  );
}
