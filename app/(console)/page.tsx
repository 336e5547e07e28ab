import type { Metadata } from "next";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { sharedRuntime } from "@/lib/runtime.ts";
import { getAttention } from "@/lib/stats/attention.ts";
import { rangeOrDefault } from "@/lib/stats/ranges.ts";
import { getStats } from "@/lib/stats/read.ts";
import { getStatus } from "@/lib/stats/status.ts";
import { load } from "../_server/call.ts";
import { Home } from "./_home/home.tsx";

export const metadata: Metadata = { title: "Home" };

export default async function HomePage(props: PageProps) {
  const query = await queryOf(props);
  const tenantId = query.tenant;
  const range = rangeOrDefault(query.range);
  const [status, stats, attention] = await Promise.all([
    load(getStatus, { tenantId }),
    load(getStats, { tenantId, range }),
    load(getAttention, { tenantId }),
  ]);
  const { publicUrl } = sharedRuntime().settings;
  return <Home tenantId={tenantId} range={range} publicUrl={publicUrl} rendered={{ status, stats, attention }} />;
}
