"use client";

import { useRouter } from "next/navigation";
import { paths } from "@/app/paths.ts";
import { splitList } from "@/components/lists.ts";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { Checkbox, Field, Input } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import type { Source } from "@/lib/sources/resource.ts";
import { removeSourceAction, repairSourceAction, rotateSourceSecretAction, updateSourceAction } from "../actions.ts";

type Props = { source: Source };

export function AccessDialog({ source }: Props) {
  // An empty field saves as every tenant, so a source that is published to nobody must start unticked.
  const isPublished = source.published && source.readers?.length !== 0;
  function save(form: FormData) {
    const readers = splitList(form.get("readers"));
    return updateSourceAction(source.id, {
      published: form.has("published"),
      readers: readers.length > 0 ? readers : null,
    });
  }
  return (
    <ActionDialog
      title="Change access"
      description="An event only ever goes to the tenant that it belongs to."
      confirm="Save"
      action={save}
      result="Access changed."
    >
      <Checkbox
        name="published"
        label="Publish to tenants"
        hint="They can then read its events, and their existing wildcard subscriptions receive them."
        defaultChecked={isPublished}
      />
      <Field
        name="readers"
        label="Only these tenants"
        optional
        hint="Ids with commas between them. Empty is every tenant."
      >
        <Input defaultValue={source.readers?.join(", ")} spellCheck={false} />
      </Field>
    </ActionDialog>
  );
}

export function RepairDialog({ source }: Props) {
  return (
    <ActionDialog
      title="Repair source"
      description="Its trigger will be put back on the table as it is now. Changes made while it was broken make no events."
      confirm="Repair source"
      action={() => repairSourceAction(source.id)}
      result={() => <Notice tone="good">{source.name} is watching its table again.</Notice>}
    />
  );
}

export function RotateDialog({ source }: Props) {
  return (
    <ActionDialog
      title="Rotate secret"
      description="The old secret stays valid beside the new one for 24 hours."
      confirm="Rotate secret"
      action={(form) => rotateSourceSecretAction(source.id, form)}
      result={() => <Notice tone="good">The new secret is valid from now on.</Notice>}
    >
      <Field name="secret" label="New secret" hint="As the provider shows it.">
        <Input type="password" autoComplete="new-password" />
      </Field>
      <Checkbox name="isLeaked" label="End the old secret now" hint="For one that has leaked." />
    </ActionDialog>
  );
}

const whileOff = {
  table: "Changes to the table will make no events, then or later.",
  inbound: "Requests to its URL will be rejected.",
  rabbitmq: "Messages will wait in the broker's queue.",
};

export function SwitchDialog({ source: { id, name, kind, active } }: Props) {
  const title = active ? "Switch off" : "Switch on";
  return (
    <ActionDialog
      title={title}
      description={active ? whileOff[kind] : `${name} will make events again.`}
      confirm={title}
      action={() => updateSourceAction(id, { active: !active })}
      result={`${name} is switched ${active ? "off" : "on"}.`}
    />
  );
}

export function RemoveDialog({ source }: Props) {
  const router = useRouter();
  async function remove() {
    const result = await removeSourceAction(source.id);
    if (result.ok) router.push(paths.settings(null, "sources"));
    return result;
  }
  return (
    <ActionDialog
      title="Remove source"
      description={`${source.name} will make no more events. Those that it made stay. This cannot be undone.`}
      confirm="Remove source"
      destructive
      action={remove}
      result={() => <Notice tone="good">{source.name} was removed.</Notice>}
    />
  );
}
