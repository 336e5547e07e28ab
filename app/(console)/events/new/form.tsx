"use client";

import { useRouter } from "next/navigation";
import { toast } from "sonner";
import { TenantInput } from "@/app/_components/tenant-input.tsx";
import { useTenant, useUser } from "@/app/_components/user.tsx";
import { paths } from "@/app/paths.ts";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Field, Input, Textarea } from "@/components/ui/field.tsx";
import { Form, SubmitButton } from "@/components/ui/form.tsx";
import { refusalAt } from "@/components/ui/result.ts";
import { publishEventAction } from "../actions.ts";

/** Checked here too, since Next.js drops a request that is far larger without saying why. */
const maxDataBytes = 1024 * 1024;

export function PublishForm() {
  const router = useRouter();
  const tenant = useTenant();
  const { tenantId: ownTenant } = useUser();

  async function publish(form: FormData) {
    const data = new Blob([String(form.get("data")).trim()]);
    form.delete("data");
    if (data.size > maxDataBytes) return refusalAt("data", "Larger than the limit of 1 MiB.", 413);
    const result = await publishEventAction(form, data);
    if (result.ok) {
      toast.success(result.data.duplicate ? "Already published with this idempotency key." : "Event published.");
      router.push(paths.event(String(form.get("tenantId")).trim(), result.data.id));
    }
    return result;
  }

  return (
    <Form action={publish}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field name="type" label="Event type">
          <Input placeholder="order.created" spellCheck={false} className="font-mono" />
        </Field>
        <Field name="tenantId" label="Tenant">
          {ownTenant ? <Input readOnly value={ownTenant} /> : <TenantInput defaultValue={tenant ?? "default"} />}
        </Field>
      </div>
      <Field name="data" label="Data" hint="Any JSON. Its digits, key order and spacing reach receivers as typed.">
        <Textarea placeholder='{"id": 42}' spellCheck={false} className="min-h-48! font-mono text-xs/5" />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field name="idempotencyKey" label="Idempotency key" optional hint="The same key never makes a second event.">
          <Input spellCheck={false} />
        </Field>
        <Field name="orderingKey" label="Ordering key" optional hint="For endpoints that keep order by key.">
          <Input spellCheck={false} />
        </Field>
      </div>
      <div className="flex justify-end gap-2">
        <ButtonLink href={paths.events(tenant)}>Cancel</ButtonLink>
        <SubmitButton>Publish event</SubmitButton>
      </div>
    </Form>
  );
}
