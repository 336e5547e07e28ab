"use client";

import { countOf } from "@/components/format.ts";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { pauseSendingAction, resumeSendingAction } from "./actions.ts";

export function PauseSendingDialog() {
  return (
    <ActionDialog
      title="Pause all sending"
      description="No endpoint of any tenant gets anything until an admin resumes. Publishing goes on, and nothing is lost."
      confirm="Pause all sending"
      destructive
      action={() => pauseSendingAction()}
      result={() => <Notice tone="good">Sending is paused.</Notice>}
    />
  );
}

export function ResumeSendingDialog({ waiting }: { waiting?: number }) {
  return (
    <ActionDialog
      title="Resume all sending"
      description="Every delivery that is due goes out, at each endpoint's own pace. Paused endpoints stay paused."
      confirm="Resume all sending"
      action={() => resumeSendingAction()}
      result={() => <Notice tone="good">Sending has resumed.</Notice>}
    >
      {waiting !== undefined && (
        <Notice tone="accent">{countOf(waiting, "delivery is", "deliveries are")} waiting.</Notice>
      )}
    </ActionDialog>
  );
}
