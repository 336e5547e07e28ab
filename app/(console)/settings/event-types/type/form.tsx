"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { toast } from "sonner";
import { useTenant } from "@/app/_components/user.tsx";
import { paths } from "@/app/paths.ts";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { ButtonLink } from "@/components/ui/button.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { Checkbox, Field, Input, Textarea } from "@/components/ui/field.tsx";
import { Form, SubmitButton } from "@/components/ui/form.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import type { EventType } from "@/lib/event-types/read.ts";
import { registerEventTypeAction, removeEventTypeAction, saveEventTypeAction } from "../actions.ts";

type Editable = Omit<EventType, "schema" | "example"> & { schema?: string; example?: string };

/** As low as an `Input`, which would run the saved lines together. */
const asProse = { rows: 1, className: "min-h-8! py-[5px]!" };

export function EventTypeForm({ type }: { type?: Editable }) {
  const router = useRouter();
  const list = paths.settings(useTenant(), "event-types");
  const [warning, setWarning] = useState<string>();
  const saveLabel = warning ? "Save anyway" : "Save";
  const isProcess = type?.name.startsWith("process.");

  async function save(form: FormData) {
    const text = (name: string) => String(form.get(name) ?? "").trim();
    const result = await (type ? saveEventTypeAction : registerEventTypeAction)({
      name: type?.name ?? text("name"),
      description: text("description") || null,
      version: toVersion(text("version"), type?.version),
      schema: text("schema"),
      example: text("example"),
      deprecation: text("deprecation") || null,
      personalData: form.has("personalData"),
      published: isProcess ? form.has("published") : undefined,
      onlyAdditive: !warning,
    });
    if (result.ok || !type || result.status !== 409) return result;
    setWarning(result.message);
    return { ...result, message: "" };
  }

  function finish() {
    toast.success("Event type saved.");
    router.push(list);
  }

  return (
    <Form action={save} onDone={finish}>
      {!type && (
        <Field name="name" label="Name">
          <Input placeholder="order.created" spellCheck={false} className="font-mono" />
        </Field>
      )}
      <div className="grid gap-4 sm:grid-cols-[minmax(0,1fr)_12rem]">
        <Field name="description" label="Description" optional hint="When it happens. Subscribers see this.">
          <Textarea defaultValue={type?.description ?? ""} {...asProse} />
        </Field>
        <Field name="version" label="Version" optional hint="Sent in every body.">
          <Input defaultValue={type?.version ?? ""} />
        </Field>
      </div>
      <div className="grid gap-4 md:grid-cols-2">
        <Field name="schema" label="Schema" optional hint="A JSON Schema. Events that do not fit it are refused.">
          <Textarea
            defaultValue={type?.schema}
            onChange={() => setWarning(undefined)}
            spellCheck={false}
            className="min-h-40! font-mono text-xs/5"
          />
        </Field>
        <Field name="example" label="Example" optional hint="An event's data, as JSON.">
          <Textarea defaultValue={type?.example} spellCheck={false} className="min-h-40! font-mono text-xs/5" />
        </Field>
      </div>
      <Field
        name="deprecation"
        label="Deprecation note"
        optional
        hint="Marks it as deprecated. Say what to use instead."
      >
        <Textarea defaultValue={type?.deprecation ?? ""} {...asProse} />
      </Field>
      <Checkbox
        name="personalData"
        label="Holds personal data"
        hint="Hides its payloads from the view role."
        defaultChecked={type?.personalData}
      />
      {isProcess && (
        <Checkbox
          name="published"
          label="Publish to tenants"
          hint="Until then, only an instance admin can subscribe to it."
          defaultChecked={!type?.internal}
        />
      )}
      {type?.internal && !isProcess && <Notice tone="neutral">It stays internal until its source is published.</Notice>}
      {warning && (
        <Notice tone="warn" title="Not saved yet: this change is not additive.">
          {warning} That can break publishers or receivers, so consider a new version or type.
        </Notice>
      )}
      <div className="flex flex-wrap justify-end gap-2">
        {type?.registered && (
          <DialogButton
            variant="ghost"
            className="mr-auto"
            dialog={<RemoveDialog name={type.name} onRemoved={() => router.push(list)} />}
          >
            Remove
          </DialogButton>
        )}
        <ButtonLink href={list}>Cancel</ButtonLink>
        <SubmitButton>{type?.registered ? saveLabel : "Register type"}</SubmitButton>
      </div>
    </Form>
  );
}

/** Receivers see the difference between 2 and "2", so an unchanged version keeps its JSON type. */
function toVersion(text: string, saved: EventType["version"] | undefined) {
  if (text === String(saved ?? "")) return saved ?? null;
  return /^(0|[1-9]\d{0,8})$/.test(text) ? Number(text) : text || null;
}

function RemoveDialog({ name, onRemoved }: { name: string; onRemoved(): void }) {
  async function remove() {
    const result = await removeEventTypeAction(name);
    if (result.ok) onRemoved();
    return result;
  }
  return (
    <ActionDialog
      title="Remove type"
      description={`${name} will leave the catalogue: its schema is no longer enforced, and its payloads are no longer hidden as personal data. Its events stay.`}
      confirm="Remove type"
      destructive
      action={remove}
      result="Event type removed."
    />
  );
}
