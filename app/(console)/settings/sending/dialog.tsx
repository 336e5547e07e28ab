"use client";

import { countOf } from "@/components/format.ts";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { resumeSendingAction } from "../../_shell/actions.ts";
import { pauseSendingAction } from "./actions.ts";

export function SwitchSendingDialog({ paused, waiting }: { paused: boolean; waiting: number }) {
  const label = paused ? "Resume all sending" : "Pause all sending";
  const review = paused
    ? `${countOf(waiting, "delivery is", "deliveries are")} waiting. Those that are due go out at each endpoint's own pace.`
    : "No endpoint of any tenant gets anything until an admin resumes. Publishing goes on, and nothing is lost.";
  return (
    <ActionDialog
      title={label}
      description={review}
      confirm={label}
      destructive={!paused}
      action={() => (paused ? resumeSendingAction() : pauseSendingAction())}
      result={() => <Notice tone="good">{paused ? "Sending has resumed." : "Sending is paused."}</Notice>}
    />
  );
}
