import { KeyRound, Pencil, Power, Trash2, Users, Wrench } from "lucide-react";
import type { Metadata } from "next";
import { RefreshEvery } from "@/app/_components/refresh-every.tsx";
import { load } from "@/app/_server/call.ts";
import type { PageProps } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { SourceActivity } from "@/components/sources/activity.tsx";
import { SourceDetails } from "@/components/sources/details.tsx";
import { kinds } from "@/components/sources/kinds.ts";
import { Status } from "@/components/ui/badge.tsx";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { ActionMenu, MenuItem } from "@/components/ui/menu.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { getSourceActivity } from "@/lib/inbound/activity.ts";
import { getSource } from "@/lib/sources/read.ts";
import type { Source } from "@/lib/sources/resource.ts";
import { AccessDialog, RemoveDialog, RepairDialog, RotateDialog, SwitchDialog } from "./dialogs.tsx";

export const metadata: Metadata = { title: "Source" };

export default async function SourcePage({ params }: PageProps<{ id: string }>) {
  const { id: sourceId } = await params;
  const source = await load(getSource, { sourceId });
  const { name, kind, state } = source;
  const isBroken = state.status === "broken";
  return (
    <>
      {state.message && (
        <Notice
          tone={isBroken ? "bad" : "warn"}
          action={
            isBroken &&
            kind === "table" && (
              <DialogButton size="sm" dialog={<RepairDialog source={source} />}>
                <Wrench /> Repair
              </DialogButton>
            )
          }
        >
          {state.message}
        </Notice>
      )}
      {!source.published && (
        <Notice tone="neutral" title="Its events are internal.">
          Only an instance admin can subscribe to them, by name. Change its access to publish them to tenants.
        </Notice>
      )}
      <Card
        title={
          <span className="flex flex-wrap items-center gap-x-3">
            {name} <Status of={state.status} />
          </span>
        }
        description={kinds[kind].label}
        actions={<Actions source={source} />}
      >
        <SourceDetails source={source} />
      </Card>
      {kind !== "table" && <SourceActivity {...(await load(getSourceActivity, { sourceId }))} />}
      <RefreshEvery seconds={5} />
    </>
  );
}

function Actions({ source }: { source: Source }) {
  return (
    <>
      <DialogButton dialog={<AccessDialog source={source} />}>
        <Users /> Change access
      </DialogButton>
      <ButtonLink href={paths.editSource(source.id)}>
        <Pencil /> Edit
      </ButtonLink>
      <ActionMenu label={`Actions for ${source.name}`}>
        {source.kind === "inbound" && (
          <MenuItem dialog={<RotateDialog source={source} />}>
            <KeyRound /> Rotate secret
          </MenuItem>
        )}
        <MenuItem dialog={<SwitchDialog source={source} />}>
          <Power /> {source.active ? "Switch off" : "Switch on"}
        </MenuItem>
        <MenuItem destructive dialog={<RemoveDialog source={source} />}>
          <Trash2 /> Remove
        </MenuItem>
      </ActionMenu>
    </>
  );
}
