"use client";

import { useUser } from "@/app/_components/user.tsx";
import { useLiveOperation } from "@/app/_data/use-operation.ts";
import { Code } from "@/components/ui/code.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { isInstanceAdmin } from "@/lib/access/principal.ts";
import type { Status } from "@/lib/stats/status.ts";
import { ResumeSendingDialog } from "../settings/sending/dialogs.tsx";

/** What stops every delivery, on every page. */
export function Banners({ rendered }: { rendered: Status }) {
  const { data: status, isStale } = useLiveOperation("status", {}, rendered);
  const resume = isInstanceAdmin(useUser()) && (
    <DialogButton size="sm" dialog={<ResumeSendingDialog />}>
      Resume
    </DialogButton>
  );

  if (isStale) {
    return (
      <Notice tone="warn" title="The server or its database is not answering.">
        This page may be out of date. It will catch up by itself.
      </Notice>
    );
  }
  return (
    <>
      {!status.workerAlive && (
        <Notice tone="bad" title="No worker is running.">
          Events are kept, but nothing is sent until you start one with <Code>hookwell worker</Code>.
        </Notice>
      )}
      {status.sendingPaused && (
        <Notice tone="warn" title="All sending is paused." action={resume}>
          Deliveries wait, and use up no retries.
        </Notice>
      )}
    </>
  );
}
