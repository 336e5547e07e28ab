"use client";

import type { ReactNode } from "react";
import type { z } from "zod";
import type { Attempt } from "@/lib/attempts/attempt.ts";
import type { getDelivery } from "@/lib/deliveries/read.ts";
import { nameEndpoint } from "../endpoints/wording.ts";
import { countOf } from "../format.ts";
import { Status } from "../ui/badge.tsx";
import { Code } from "../ui/code.tsx";
import { Id } from "../ui/copy.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { TextLink } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { SidePanel } from "../ui/side-panel.tsx";
import { Time } from "../ui/time.tsx";
import { Attempts } from "./attempts.tsx";

type DeliveryDetail = z.output<typeof getDelivery.output>;

interface DeliveryPanelProps {
  delivery: DeliveryDetail;
  /** The newest, newest first. */
  attempts: Attempt[];
  /** The request's body as a `JsonBlock`, or why it is not shown. */
  body: ReactNode;
  /** `DeliveryButtons`. */
  actions?: ReactNode;
  /** A record with no link is only named. */
  links?: { endpoint?: string; event?: string };
  showsTenant?: boolean;
  onClose(): void;
}

export function DeliveryPanel(props: DeliveryPanelProps) {
  const { delivery, attempts, body, actions, links = {}, showsTenant = true, onClose } = props;
  const title = (
    <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <Code>{delivery.eventType}</Code> <Status of={delivery.status} />
    </span>
  );
  const linked = (href: string | undefined, name: ReactNode) => (href ? <TextLink href={href}>{name}</TextLink> : name);
  return (
    <SidePanel title={title} description={<Id value={delivery.id} />} onClose={onClose}>
      <div className="flex flex-col gap-3">
        <WhatHappensNext delivery={delivery} />
        {actions}
      </div>
      <DescriptionList
        items={{
          Endpoint: linked(links.endpoint, nameEndpoint(delivery)),
          Event: linked(links.event, <Code>{delivery.eventId}</Code>),
          ...(showsTenant && { Tenant: delivery.tenantId }),
          Created: <Time exact value={delivery.createdAt} />,
          ...(delivery.finishedAt && { Finished: <Time exact value={delivery.finishedAt} /> }),
        }}
      />
      <Part title="Attempts">
        <Attempts attempts={attempts} />
        {(attempts.at(-1)?.number ?? 1) > 1 && (
          <p className="text-muted text-xs">These are the newest {attempts.length}. The API lists them all.</p>
        )}
      </Part>
      <Part title="Request">{body}</Part>
    </SidePanel>
  );
}

/** In the panel's place: nothing while the delivery is being read, and the reason if it cannot be. */
export function UnreadDelivery({ error, onClose }: { error: Error | null; onClose(): void }) {
  if (!error) return null;
  return (
    <SidePanel title="Delivery" onClose={onClose}>
      <Notice tone="bad">{error.message}</Notice>
    </SidePanel>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-2">
      <h3 className="font-semibold text-base">{title}</h3>
      {children}
    </section>
  );
}

function WhatHappensNext({ delivery }: { delivery: DeliveryDetail }) {
  const { status, next, nextAttemptAt, attemptCount, lastError } = delivery;
  if (next) {
    return (
      <Notice tone={status === "retrying" ? "warn" : "neutral"}>
        {next.message}
        {next.reason === "retry_scheduled" && nextAttemptAt && (
          <strong className="font-semibold">
            {" Next attempt "}
            <Time value={nextAttemptAt} />.
          </strong>
        )}
      </Notice>
    );
  }
  if (status === "delivered") return <Notice tone="good">The receiver accepted it. Nothing more is sent.</Notice>;
  if (status === "cancelled") return <Notice tone="neutral">It was cancelled, and is sent only if replayed.</Notice>;
  return (
    <Notice tone="bad">
      {attemptCount > 0 ? `Given up after ${countOf(attemptCount, "attempt")}.` : lastError} It is sent again only if
      replayed.
    </Notice>
  );
}
