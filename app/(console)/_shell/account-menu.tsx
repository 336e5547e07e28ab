"use client";

import { KeyRound, LogOut } from "lucide-react";
import { toast } from "sonner";
import { useUser } from "@/app/_components/user.tsx";
import { paths } from "@/app/paths.ts";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { Field, Input } from "@/components/ui/field.tsx";
import { Menu, MenuItem } from "@/components/ui/menu.tsx";
import { unanswered } from "@/components/ui/result.ts";
import { roleChoices } from "../settings/roles.ts";
import { changePasswordAction, signOutAction } from "./actions.ts";

/** A full page load, so that nothing fetched for this user stays in memory for the next. */
async function signOut() {
  try {
    await signOutAction();
    location.assign(paths.signIn());
  } catch {
    toast.error(`You are still signed in. ${unanswered.message}`);
  }
}

export function AccountMenu() {
  const { email, role, tenantId, hasPassword } = useUser();
  const trigger = (
    <button type="button" className="flex items-center gap-2.5 rounded-md p-1.5 text-left hover:bg-hover">
      <span aria-hidden className="grid size-7 shrink-0 place-items-center rounded-full border bg-raised font-medium">
        {email.charAt(0).toUpperCase()}
      </span>
      <span className="min-w-0">
        <span className="sr-only">Account: </span>
        <span className="block truncate font-medium leading-4">{email}</span>
        <span className="block truncate text-muted text-xs">
          {roleChoices[role].label} · {tenantId ?? "whole instance"}
        </span>
      </span>
    </button>
  );
  return (
    <Menu trigger={trigger}>
      {hasPassword && (
        <MenuItem dialog={<ChangePasswordDialog />}>
          <KeyRound /> Change password
        </MenuItem>
      )}
      <MenuItem onSelect={signOut}>
        <LogOut /> Sign out
      </MenuItem>
    </Menu>
  );
}

function ChangePasswordDialog() {
  return (
    <ActionDialog
      title="Change password"
      description="You will be signed out everywhere, here too."
      confirm="Change password"
      action={changePasswordAction}
      result="Password changed. Sign in with the new one."
    >
      <Field name="currentPassword" label="Current password">
        <Input type="password" autoComplete="current-password" />
      </Field>
      <Field name="newPassword" label="New password" hint="At least 8 characters.">
        <Input type="password" autoComplete="new-password" />
      </Field>
    </ActionDialog>
  );
}
