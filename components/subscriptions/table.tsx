"use client";

import { Pause, Play, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { nameEndpoint } from "../endpoints/wording.ts";
import { countCriteria } from "../filters/draft.ts";
import { countOf } from "../format.ts";
import { ActionDialog } from "../ui/action-dialog.tsx";
import { Status } from "../ui/badge.tsx";
import { RowLink } from "../ui/link.tsx";
import { ActionMenu, MenuItem } from "../ui/menu.tsx";
import { Notice } from "../ui/notice.tsx";
import type { ActionResult } from "../ui/result.ts";
import { type Column, Table, tenantColumn } from "../ui/table.tsx";
import { details, type SubscriptionView } from "./draft.ts";
import { TypeList } from "./type-list.tsx";

export interface SubscriptionActions {
  /** Whether these are refused for one subscription, which then has no menu. */
  isFixed?(subscription: SubscriptionView): boolean;
  setActive(subscription: SubscriptionView, active: boolean): Promise<ActionResult<unknown>>;
  remove(subscription: SubscriptionView): Promise<ActionResult<unknown>>;
}

interface SubscriptionsTableProps {
  subscriptions: SubscriptionView[];
  hrefOf(subscription: SubscriptionView): string;
  /** Columns that the page makes plain already. */
  without?: ("Endpoint" | "Tenant")[];
  actions?: SubscriptionActions;
  empty: ReactNode;
}

function describeBody({ detail, includeFields, excludeFields, lockKeys }: SubscriptionView): string {
  const parts = [
    details[detail].label,
    includeFields && `only ${countOf(includeFields.length, "field")}`,
    excludeFields?.length && `without ${countOf(excludeFields.length, "field")}`,
    lockKeys && "with lock keys",
  ];
  return parts.filter(Boolean).join(", ");
}

export function SubscriptionsTable({ subscriptions, hrefOf, without, actions, empty }: SubscriptionsTableProps) {
  const columns: Column<SubscriptionView>[] = [
    { label: "Status", kind: "compact", cell: ({ active }) => <Status of={active ? "active" : "inactive"} /> },
    {
      label: "Event types",
      kind: "title",
      cell: (subscription) => (
        <RowLink href={hrefOf(subscription)}>
          <TypeList types={subscription.eventTypes} />
        </RowLink>
      ),
    },
    { label: "Endpoint", cell: (subscription) => <span className="line-clamp-2">{nameEndpoint(subscription)}</span> },
    tenantColumn,
    {
      label: "Filter",
      cell: ({ filter }) => {
        const count = countCriteria(filter);
        return count > 0 ? countOf(count, "condition") : <span className="text-muted">None</span>;
      },
    },
    { label: "Body", cell: describeBody },
  ];
  if (actions) {
    const cell = (row: SubscriptionView) => !actions.isFixed?.(row) && <Actions subscription={row} {...actions} />;
    columns.push({ label: "Actions", kind: "actions", cell });
  }
  return (
    <Table
      label="Subscriptions"
      columns={columns}
      without={without}
      rows={subscriptions}
      rowKey={({ id }) => id}
      empty={empty}
    />
  );
}

function Actions({ subscription, setActive, remove }: SubscriptionActions & { subscription: SubscriptionView }) {
  const { active, eventTypes } = subscription;
  const subject = `${eventTypes.slice(0, 3).join(", ")} to ${nameEndpoint(subscription)}`;
  const toggle = active ? "Turn off" : "Turn on";
  const toggleDialog = (
    <ActionDialog
      title={`${toggle} subscription`}
      description={
        active
          ? `Stops sending ${subject}. Events published meanwhile are not kept for it; to hold them, pause the endpoint.`
          : `Sends ${subject} from now on. To send what it missed, backfill the endpoint.`
      }
      confirm={toggle}
      action={() => setActive(subscription, !active)}
      result={() => <Notice tone="good">The subscription is {active ? "off" : "on"}.</Notice>}
    />
  );
  const deleteDialog = (
    <ActionDialog
      title="Delete subscription"
      description={`Stops sending ${subject}. Deliveries that it has made already still go out.`}
      confirm="Delete subscription"
      destructive
      action={() => remove(subscription)}
      result={() => <Notice tone="good">The subscription was deleted.</Notice>}
    />
  );
  return (
    <ActionMenu label={`Actions for ${subject}`}>
      <MenuItem dialog={toggleDialog}>
        {active ? <Pause /> : <Play />} {toggle}
      </MenuItem>
      <MenuItem destructive dialog={deleteDialog}>
        <Trash2 /> Delete
      </MenuItem>
    </ActionMenu>
  );
}
