"use client";

import type { ReactNode } from "react";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import { countOf } from "../format.ts";
import { ButtonLink } from "../ui/button.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { Time } from "../ui/time.tsx";
import type { EndpointActions, Privileges } from "./actions.ts";
import { ResumeDialog } from "./dialogs.tsx";
import { RotateDialog } from "./secret-dialogs.tsx";
import { EditDialog } from "./settings.tsx";
import { conditionOf, nameOf } from "./wording.ts";

interface HealthProps {
  endpoint: Endpoint;
  waiting: number;
  failuresHref: string;
  actions: EndpointActions;
  privileges: Privileges;
}

/** Why deliveries are not flowing, what happens next, and the action that mends it. Nothing when all is well. */
export function Health({ endpoint, waiting, failuresHref, actions, privileges }: HealthProps) {
  const { lastError, consecutiveFailures, nextProbeAt, throttledUntil, statusChangedAt } = endpoint;
  const { resume, rotate, update } = actions;
  const button = (label: string, dialog: ReactNode) =>
    dialog && (
      <DialogButton size="sm" dialog={dialog}>
        {label}
      </DialogButton>
    );
  const resumeDialog = resume && <ResumeDialog name={nameOf(endpoint)} waiting={waiting} resume={resume} />;
  const seeFailures = (
    <ButtonLink size="sm" href={failuresHref}>
      See failures
    </ButtonLink>
  );
  const backlog = `${countOf(waiting, "delivery is", "deliveries are")} waiting.`;
  const streak = `${countOf(consecutiveFailures, "attempt")} failed in a row.`;
  const condition = conditionOf(endpoint);

  switch (condition) {
    case "healthy":
      return null;
    case "paused":
      return (
        <Notice tone="neutral" title="Sending is paused." action={button("Resume", resumeDialog)}>
          It stopped <Time value={statusChangedAt} />, and new events are kept. {backlog}
        </Notice>
      );
    case "disabled":
      return (
        <Notice tone="bad" title="Sending has stopped." action={button("Resume", resumeDialog)}>
          {endpoint.disabledReason === "gone"
            ? "The receiver answered 410 Gone. Correct the URL, or resume if that was a mistake."
            : `It failed for too long. ${lastError?.explanation ?? ""}`}{" "}
          {backlog} {!endpoint.collecting && "New events now pass it over; backfill them once it is resumed."}
        </Notice>
      );
    case "lacks_secret": {
      const dialog = rotate && <RotateDialog rotate={rotate} privileges={privileges} />;
      return (
        <Notice tone="bad" title="Nothing can be signed." action={button("Add a secret", dialog)}>
          It has no secret that the workers can read, and nothing goes out unsigned. {backlog}
        </Notice>
      );
    }
    case "throttled": {
      const dialog = update && <EditDialog section="Pace and order" {...{ endpoint, privileges, update }} />;
      return (
        <Notice tone="warn" title="The receiver asked for fewer requests." action={button("Set a rate limit", dialog)}>
          Sending goes on {throttledUntil && <Time value={throttledUntil} />}, with no retry used. {backlog}
        </Notice>
      );
    }
    case "failing":
      return (
        <Notice tone="warn" title={streak} action={seeFailures}>
          {lastError?.explanation} Deliveries are retried on their schedule.
        </Notice>
      );
    case "unhealthy":
    case "probation":
      return (
        <Notice
          tone={condition === "unhealthy" ? "bad" : "warn"}
          title={streak}
          action={
            <div className="flex gap-2 max-sm:flex-col">
              {seeFailures}
              {button("Resume now", resumeDialog)}
            </div>
          }
        >
          {lastError?.explanation} {backlog} They use up no retries, and follow as soon as a probe succeeds.{" "}
          {nextProbeAt && (
            <>
              Next probe: <Time value={nextProbeAt} />.
            </>
          )}
        </Notice>
      );
  }
}
