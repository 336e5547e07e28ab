import { CircleCheck } from "lucide-react";
import { useUser } from "@/app/_components/user.tsx";
import type { Output } from "@/app/_data/use-operation.ts";
import { paths } from "@/app/paths.ts";
import { ResumeDialog } from "@/components/endpoints/dialogs.tsx";
import { countOf, formatCount } from "@/components/format.ts";
import { Status } from "@/components/ui/badge.tsx";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { RowLink, TextLink } from "@/components/ui/link.tsx";
import { Time } from "@/components/ui/time.tsx";
import { can } from "@/lib/access/principal.ts";
import { explainFailure } from "@/lib/egress/failures.ts";
import type { TroubledEndpoint } from "@/lib/stats/attention.ts";
import { resumeEndpointAction } from "../endpoints/actions.ts";

export function NeedsAttention({ attention, tenantId }: { attention: Output<"attention">; tenantId?: string }) {
  const { endpoints, endpointCount } = attention;
  if (endpointCount === 0) {
    return (
      <p className="flex items-center gap-2.5 rounded-lg border px-4 py-3 text-muted">
        <CircleCheck className="text-good" /> No endpoint needs attention.
      </p>
    );
  }
  return (
    <Card
      flush
      title={`${countOf(endpointCount, "endpoint needs", "endpoints need")} attention`}
      actions={<TextLink href={paths.endpoints(tenantId)}>All endpoints</TextLink>}
    >
      <ul className="divide-y">
        {endpoints.map((endpoint) => (
          <Row key={endpoint.endpointId} endpoint={endpoint} showsTenant={!tenantId} />
        ))}
      </ul>
    </Card>
  );
}

function Row({ endpoint, showsTenant }: { endpoint: TroubledEndpoint; showsTenant: boolean }) {
  const { tenantId, endpointId, name, reason, since, waiting } = endpoint;
  return (
    <li className="relative grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-1 px-4 py-2.5 hover:bg-subtle md:grid-cols-[6rem_minmax(0,1fr)_auto_7.5rem]">
      <div className="flex">
        <Status of={reason === "gone" ? "disabled" : reason} />
      </div>
      <div className="max-md:order-last max-md:col-span-2">
        <RowLink href={paths.endpoint(tenantId, endpointId)}>{name}</RowLink>
        {showsTenant && <span className="text-muted"> · {tenantId}</span>}
        <p className="text-muted">{explain(endpoint)}</p>
      </div>
      <p className="whitespace-nowrap text-muted text-xs/5 max-md:order-last max-md:col-span-2 md:text-right">
        <span className="text-ink tabular-nums md:block">{formatCount(waiting)} waiting</span>
        {since && (
          <span className="max-md:ml-2">
            began <Time value={since} />
          </span>
        )}
      </p>
      <div className="flex justify-end">
        <Remedy endpoint={endpoint} />
      </div>
    </li>
  );
}

function explain({ reason, failures, lastErrorCode, lastHttpStatus }: TroubledEndpoint): string {
  const cause = lastErrorCode ? explainFailure(lastErrorCode, lastHttpStatus) : "";
  switch (reason) {
    case "gone":
      return "The receiver answered 410 Gone. Correct the URL, or resume if that was a mistake.";
    case "disabled":
      return `It failed for so long that sending stopped. ${cause}`;
    case "lacks_secret":
      return "Nothing can be signed: it has no secret that the workers can read.";
    case "unhealthy":
    case "failing":
      return `${countOf(failures, "attempt")} failed in a row. ${cause}`;
    case "throttled":
      return "The receiver asked for fewer requests. A rate limit on the endpoint would keep under its own.";
    case "paused":
      return "Its deliveries are held until someone resumes it.";
  }
}

function Remedy({ endpoint }: { endpoint: TroubledEndpoint }) {
  const { tenantId, endpointId, name, reason, waiting } = endpoint;
  const mayManage = can(useUser(), "webhooks.manage");
  const link = (href: string, label: string) => (
    <ButtonLink size="sm" href={href}>
      {label}
    </ButtonLink>
  );

  if (reason === "unhealthy" || reason === "failing") {
    return link(paths.deliveries(tenantId, { endpointId, status: "retrying,dead_letter" }), "See failures");
  }
  if (!mayManage) return null;
  if (reason === "lacks_secret") return link(paths.endpoint(tenantId, endpointId, { tab: "secrets" }), "Check secrets");
  if (reason === "throttled") return link(paths.endpoint(tenantId, endpointId), "Set a rate limit");
  const resume = (form: FormData) => resumeEndpointAction({ tenantId, endpointId }, form);
  return (
    <DialogButton size="sm" dialog={<ResumeDialog name={name} waiting={waiting} resume={resume} />}>
      Resume
    </DialogButton>
  );
}
