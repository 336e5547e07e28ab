import type { ReactNode } from "react";
import { TenantInput } from "@/app/_components/tenant-input.tsx";
import { Field, Input } from "@/components/ui/field.tsx";

/** A field's text, or undefined if it is empty or not in the form. */
export type TextOf = (name: string) => string | undefined;

export function Pair({ children }: { children: ReactNode }) {
  return <div className="grid gap-4 sm:grid-cols-2">{children}</div>;
}

export function NameField({ hint, suggested }: { hint: string; suggested?: string }) {
  return (
    <Field name="name" label="Name" hint={`${hint} It cannot be changed later.`}>
      <Input defaultValue={suggested} spellCheck={false} />
    </Field>
  );
}

export function TenantField({ saved }: { saved?: string | null }) {
  return (
    <Field name="tenant" label="Tenant" hint="Its events belong to this tenant.">
      <TenantInput defaultValue={saved ?? "default"} />
    </Field>
  );
}
