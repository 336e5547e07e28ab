"use client";

import { Charts, RangeTabs } from "@/app/_components/statistics.tsx";
import { useUser } from "@/app/_components/user.tsx";
import { type Output, useLiveOperation } from "@/app/_data/use-operation.ts";
import { paths } from "@/app/paths.ts";
import { type DeliveriesLink, Figures } from "@/components/stats/figures.tsx";
import { Badge } from "@/components/ui/badge.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import type { Range } from "@/lib/stats/ranges.ts";
import { DeadLetters } from "./dead-letters.tsx";
import { Guide } from "./guide.tsx";
import { NeedsAttention } from "./needs-attention.tsx";

interface HomeProps {
  tenantId: string | undefined;
  range: Range;
  publicUrl: string;
  rendered: { [Name in "status" | "stats" | "attention"]: Output<Name> };
}

export function Home({ tenantId, range, publicUrl, rendered }: HomeProps) {
  const { data: status } = useLiveOperation("status", { tenantId }, rendered.status);
  const { data: stats, isStale } = useLiveOperation("stats", { tenantId, range }, rendered.stats);
  const { data: attention } = useLiveOperation("attention", { tenantId }, rendered.attention);
  const scope = useUser().tenantId ?? tenantId;
  const linkTo: DeliveriesLink = (filter) => paths.deliveries(tenantId, filter);

  const hasTraffic = status.hasDelivery || stats.totals.successRate !== null;
  if (!hasTraffic) return <Guide tenantId={scope} hasEndpoint={status.hasEndpoint} publicUrl={publicUrl} />;

  return (
    <>
      <PageHeader
        title="Home"
        status={isStale ? <Badge tone="warn">Reconnecting</Badge> : <Badge tone="accent">Live</Badge>}
        description={scope ? `Deliveries of ${scope}` : "Deliveries of all tenants"}
        actions={<RangeTabs current={range} hrefFor={(choice) => paths.home(tenantId, choice)} />}
      />
      <Figures stats={stats} linkTo={linkTo} />
      <NeedsAttention attention={attention} tenantId={scope} />
      <Charts stats={stats} linkTo={linkTo} />
      <DeadLetters rows={attention.deadLetters} tenantId={scope} />
    </>
  );
}
