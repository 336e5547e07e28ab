import { Pause, Play } from "lucide-react";
import type { Metadata } from "next";
import { RefreshEvery } from "@/app/_components/refresh-every.tsx";
import { load, requireAllowed } from "@/app/_server/call.ts";
import { countOf } from "@/components/format.ts";
import { Status } from "@/components/ui/badge.tsx";
import { Card } from "@/components/ui/card.tsx";
import { DescriptionList } from "@/components/ui/description-list.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { Time } from "@/components/ui/time.tsx";
import { getSending, pauseSending } from "@/lib/instance/sending.ts";
import { getStats } from "@/lib/stats/read.ts";
import { PauseSendingDialog, ResumeSendingDialog } from "./dialogs.tsx";

export const metadata: Metadata = { title: "Sending" };

export default async function SendingPage() {
  await requireAllowed(pauseSending);
  const [{ paused, pausedAt }, { backlog }] = await Promise.all([load(getSending, {}), load(getStats, {})]);
  return (
    <Card
      title="All sending"
      description="One switch for every tenant: for an incident, or a restored copy that must not reach real receivers."
      actions={
        <DialogButton dialog={paused ? <ResumeSendingDialog waiting={backlog.count} /> : <PauseSendingDialog />}>
          {paused ? <Play /> : <Pause />} {paused ? "Resume all sending" : "Pause all sending"}
        </DialogButton>
      }
    >
      <DescriptionList
        items={{
          State: <Status of={paused ? "paused" : "active"} />,
          ...(pausedAt && { Since: <Time exact value={pausedAt} /> }),
          Waiting: countOf(backlog.count, "delivery", "deliveries"),
        }}
      />
      <RefreshEvery seconds={5} />
    </Card>
  );
}
