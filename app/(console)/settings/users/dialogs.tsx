"use client";

import { TenantInput } from "@/app/_components/tenant-input.tsx";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { Field, Input, RadioGroup } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import type { User } from "@/lib/users/user.ts";
import { roleChoices } from "../roles.ts";
import { addUserAction, changeAccessAction, removeUserAction, setPasswordAction } from "./actions.ts";

function AccessFields({ user }: { user?: User }) {
  return (
    <>
      <RadioGroup name="role" label="Role" options={roleChoices} defaultValue={user?.role ?? "view"} />
      <Field name="tenantId" label="Tenant" optional hint="Leave empty for the whole instance.">
        <TenantInput defaultValue={user?.tenantId ?? undefined} />
      </Field>
    </>
  );
}

export function AddUserDialog({ hasOidc }: { hasOidc: boolean }) {
  const hint = hasOidc ? "Leave empty for single sign-on alone." : "At least 8 characters. They can change it.";
  return (
    <ActionDialog title="Add user" confirm="Add user" action={addUserAction} result="User added.">
      <Field name="email" label="Email">
        <Input type="email" />
      </Field>
      <Field name="password" label="Password" optional={hasOidc} hint={hint}>
        <Input type="password" autoComplete="new-password" />
      </Field>
      <AccessFields />
    </ActionDialog>
  );
}

export function ChangeAccessDialog({ user }: { user: User }) {
  return (
    <ActionDialog
      title="Change access"
      description={`Applies to ${user.email} from their next request.`}
      confirm="Save"
      action={(form) => changeAccessAction(user.id, form)}
      result="Access changed."
    >
      <AccessFields user={user} />
    </ActionDialog>
  );
}

export function SetPasswordDialog({ user }: { user: User }) {
  return (
    <ActionDialog
      title="Set password"
      description={`${user.email} will be signed out everywhere.`}
      confirm="Set password"
      action={(form) => setPasswordAction(user.id, form)}
      result="Password set."
    >
      <Field name="password" label="New password" hint="At least 8 characters.">
        <Input type="password" autoComplete="new-password" />
      </Field>
    </ActionDialog>
  );
}

export function RemoveUserDialog({ user }: { user: User }) {
  return (
    <ActionDialog
      title="Remove user"
      description={`${user.email} will lose access at once. Their audit entries, and API keys that they made, stay.`}
      confirm="Remove user"
      destructive
      action={() => removeUserAction(user.id)}
      result={() => <Notice tone="good">{user.email} was removed.</Notice>}
    />
  );
}
