"use client";

import { countOf } from "@/components/format.ts";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { RadioGroup } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { resumeEndpointAction } from "./actions.ts";

interface ResumeProps {
  tenantId: string;
  endpointId: string;
  name: string;
  waiting: number;
}

const backlogChoices = {
  send: { label: "Send the backlog", hint: "Starting slowly, and faster as the receiver keeps up." },
  cancel: { label: "Cancel the backlog", hint: "It stays in the history, and can be replayed." },
};

export function ResumeEndpointDialog({ tenantId, endpointId, name, waiting }: ResumeProps) {
  return (
    <ActionDialog
      title="Resume endpoint"
      description={`${name} will get events again.`}
      confirm="Resume"
      action={(form) => resumeEndpointAction(tenantId, endpointId, form)}
      result={() => <Notice tone="good">{name} is active.</Notice>}
    >
      {waiting > 0 && (
        <RadioGroup
          name="backlog"
          label={`${countOf(waiting, "delivery is", "deliveries are")} waiting`}
          options={backlogChoices}
          defaultValue="send"
        />
      )}
    </ActionDialog>
  );
}
