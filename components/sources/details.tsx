import type { ReactNode } from "react";
import type { Source } from "@/lib/sources/resource.ts";
import { formatCount } from "../format.ts";
import { Code, codeList } from "../ui/code.tsx";
import { CopyButton, Id } from "../ui/copy.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { Time } from "../ui/time.tsx";
import { describeAccess, type SourceOf, schemeLabels } from "./kinds.ts";

export function SourceDetails({ source }: { source: Source }) {
  const common = { Access: describeAccess(source), Id: <Id value={source.id} /> };
  return <DescriptionList items={{ ...ownDetails(source), ...common }} />;
}

function ownDetails(source: Source): Record<string, ReactNode> {
  switch (source.kind) {
    case "table":
      return {
        Table: <Code>{source.table}</Code>,
        "Event types": codeList(source.eventTypes),
        "Columns sent": codeList(source.columns),
        "Changes ignored": codeList(source.ignoreColumns),
        Conditions: source.conditions.length > 0 ? source.conditions.map(showCondition) : null,
        "Record locks": codeList(source.lockColumns),
        Tenant: source.tenantColumn ? `From the column ${source.tenantColumn}` : source.tenant,
      };
    case "inbound": {
      const overlapEnd = source.previousSecretExpiresAt;
      return {
        URL: (
          <span className="-my-1 flex items-center gap-1">
            <Code>{source.url}</Code> <CopyButton text={source.url} label="Copy URL" />
          </span>
        ),
        Scheme: schemeLabels[source.scheme],
        "Event types": <Code>inbound.{source.name}.*</Code>,
        "Headers kept": codeList(source.keepHeaders),
        "Rate limit": source.requestsPerMinute ? `${formatCount(source.requestsPerMinute)} a minute` : "Default",
        ...(overlapEnd && { "Old secret ends": <Time value={overlapEnd} /> }),
        Tenant: source.tenant,
      };
    }
    case "rabbitmq":
      return {
        Broker: <Code>{source.url}</Code>,
        Exchange: <Code>{source.exchange}</Code>,
        Queue: <Code>{source.queue}</Code>,
        Topics: codeList(source.topics),
        "System events": source.publishSystemEvents
          ? `Published, ${formatCount(source.unpublished)} waiting`
          : "Not published",
        Tenant: source.tenant,
      };
  }
}

function showCondition({ event, column, to }: SourceOf<"table">["conditions"][number]) {
  return (
    <p key={`${event} ${column} ${to}`}>
      <Code>{event}</Code> when <Code>{column}</Code> changes
      {to !== undefined && ` to ${[to].flat().map(String).join(" or ")}`}
    </p>
  );
}
