/** Values by series, which is a name with its labels. */
export type Samples = Map<string, number>;

export const metricsContentType = "text/plain; version=0.0.4; charset=utf-8";

const families = {
  webhook_deliveries_total: ["counter", "Deliveries that were delivered or became dead letters."],
  webhook_delivery_latency_seconds: ["histogram", "Time from publishing to the end of the successful attempt."],
  webhook_delivery_attempts_total: ["counter", "Attempts that ended."],
  webhook_delivery_attempt_latency_seconds: ["histogram", "Time that an attempt's request took."],
  webhook_disabled_endpoints_total: ["gauge", "Endpoints that are disabled."],
  webhook_active_subscriptions_total: ["gauge", "Subscriptions that are active."],
  webhook_unhealthy_endpoints: ["gauge", "Endpoints that are unhealthy or on probation."],
  webhook_backlog_size: ["gauge", "Events waiting to be routed, and unfinished deliveries, by stage."],
  webhook_backlog_age_seconds: ["gauge", "How long the oldest work has waited, by stage."],
  webhook_workers: ["gauge", "Workers that hold a lease."],
  webhook_sending_paused: ["gauge", "1 while an admin has paused all sending."],
} as const;

export type Family = keyof typeof families;

export type Labels = Record<string, string | undefined>;

export function series(name: Family | `${Family}_${"bucket" | "sum" | "count"}`, labels: Labels = {}): string {
  const pairs = Object.entries(labels).flatMap(([label, value]) =>
    value === undefined ? [] : `${label}="${value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`,
  );
  return pairs.length > 0 ? `${name}{${pairs.join(",")}}` : name;
}

export function addSamples(total: Samples, part: Iterable<[string, number]>): Samples {
  for (const [key, value] of part) total.set(key, (total.get(key) ?? 0) + value);
  return total;
}

export function metricsResponse(text: unknown): Response {
  return new Response(String(text), { headers: { "content-type": metricsContentType, "cache-control": "no-store" } });
}

/** Prometheus's text format. */
export function render(samples: Samples): string {
  const rows = [...samples].map(([key, value]) => {
    const [, group = key, bound = "0"] = /^(.*),le="(.*)"}$/.exec(key) ?? [];
    return { line: `${key} ${value}\n`, group, bound: Number(bound.replace("Inf", "Infinity")) };
  });
  rows.sort((a, b) => (a.group === b.group ? a.bound - b.bound : a.group < b.group ? -1 : 1));
  return Object.entries(families)
    .flatMap(([name, [type, help]]) => [
      `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n`,
      ...rows.filter(({ line }) => line.startsWith(name)).map(({ line }) => line),
    ])
    .join("");
}
