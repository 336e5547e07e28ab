"use client";

import { countOf } from "@/components/format.ts";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { eraseEventAction, replayEventAction } from "../actions.ts";

const deliveries = (count: number) => countOf(count, "delivery was", "deliveries were");

export function ReplayEventDialog({ eventId }: { eventId: string }) {
  return (
    <ActionDialog
      title="Replay event"
      description="Each endpoint that subscribes to this event today, and has no delivery of it, will get one. To send it again to an endpoint that has one, replay that delivery."
      confirm="Replay event"
      action={() => replayEventAction(eventId)}
      result={({ created }) =>
        created > 0 ? (
          <Notice tone="good">{deliveries(created)} added.</Notice>
        ) : (
          <Notice tone="neutral">Nothing was added: no further endpoint subscribes to this event.</Notice>
        )
      }
    />
  );
}

export function EraseEventDialog({ eventId, unfinished }: { eventId: string; unfinished: number }) {
  return (
    <ActionDialog
      title="Erase data"
      description="This event's data, the bodies made from it and receivers' responses will be erased. The record that it was sent stays. This cannot be undone."
      confirm="Erase data"
      destructive
      action={() => eraseEventAction(eventId)}
      result={({ cancelled }) => (
        <Notice tone="good">The data was erased.{cancelled > 0 && ` ${deliveries(cancelled)} cancelled.`}</Notice>
      )}
    >
      {unfinished > 0 && (
        <Notice tone="warn">
          {countOf(unfinished, "unfinished delivery", "unfinished deliveries")} will be cancelled.
        </Notice>
      )}
    </ActionDialog>
  );
}
