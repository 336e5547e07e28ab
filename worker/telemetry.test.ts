import { expect, onTestFinished, test, vi } from "vitest";
import { createApi } from "../lib/api/app.ts";
import { createApiKey } from "../lib/api-keys/create.ts";
import { createTestInstance, eventually } from "../lib/testing/instance.ts";
import { startReceiver } from "../lib/testing/receiver.ts";
import { addReceiver, emit, untilStatuses } from "../lib/testing/traffic.ts";

const traceId = "4bf92f3577b34da6a3ce929d0e0e4736";
const publisherSpanId = "00f067aa0ba902b7";
const traceparent = `00-${traceId}-${publisherSpanId}-01`;

const publishTraced = ({ sql }) =>
  sql`select webhooks.publish('default', 'order.created', '{"card":"canary"}', null, null, null, ${traceparent})`;

function scrape({ runtime, env }, key = env.WEBHOOKS_ADMIN_API_KEY) {
  return createApi(runtime).request("/api/v1/metrics", { headers: { authorization: `Bearer ${key}` } });
}

test("a worker serves its own counts, and web the sum of all workers', to an instance-wide key", async () => {
  const hookwell = await createTestInstance();
  await addReceiver(hookwell, { respond: ({ data }) => (data.n === 0 ? 500 : 204), retrySchedule: [0] });
  const first = await hookwell.startWorker();
  await emit(hookwell.sql, { count: 3 });
  await untilStatuses(hookwell, { delivered: 2, dead_letter: 1 });
  await first.stop();
  const second = await hookwell.startWorker();
  await emit(hookwell.sql, { from: 3 });
  await untilStatuses(hookwell, { delivered: 3, dead_letter: 1 });

  expect(await second.metrics()).toContain('webhook_deliveries_total{event_type="order.created",status="delivered"} 1');
  await eventually(async () =>
    expect((await (await scrape(hookwell)).text()).split("\n")).toEqual(
      expect.arrayContaining([
        'webhook_deliveries_total{event_type="order.created",status="delivered"} 3',
        'webhook_deliveries_total{event_type="order.created",status="dead_letter"} 1',
        'webhook_delivery_attempts_total{event_type="order.created",status="failed"} 2',
        'webhook_delivery_latency_seconds_count{event_type="order.created"} 3',
        'webhook_delivery_attempt_latency_seconds_bucket{event_type="order.created",le="+Inf"} 5',
        "webhook_active_subscriptions_total 1",
        "webhook_disabled_endpoints_total 0",
        "webhook_workers 1",
      ]),
    ),
  );

  const { key } = await hookwell.call(createApiKey, { tenantId: "default", name: "one tenant", role: "admin" });
  expect([(await scrape(hookwell, key)).status, (await scrape(hookwell, "")).status]).toEqual([403, 401]);
});

test("a failed attempt is logged, a successful one at debug level, and neither with a payload or a query", async () => {
  const hookwell = await createTestInstance({ WEBHOOKS_LOG_LEVEL: "debug" });
  const [warn, debug] = ["warn", "debug", "info"].map((level) =>
    vi.spyOn(hookwell.runtime.log, level).mockReturnValue(),
  );
  const { url } = await startReceiver(({ headers }, response) => {
    response.writeHead(headers["webhook-attempt"] === "1" ? 503 : 200).end("canary");
  });
  await addReceiver(hookwell, { url: `${url}/hook?token=canary`, retrySchedule: [0] });
  await hookwell.startWorker();
  await publishTraced(hookwell);
  await untilStatuses(hookwell, { delivered: 1 });

  expect(warn).toHaveBeenCalledWith(expect.objectContaining({ attempt: 1, httpStatus: 503 }), "An attempt failed");
  expect(debug).toHaveBeenCalledWith(expect.objectContaining({ attempt: 2 }), "An attempt succeeded");
  expect(JSON.stringify([warn.mock.calls, debug.mock.calls])).not.toContain("canary");
});

test("with tracing off, the publisher's context reaches the receiver as it is", async () => {
  const hookwell = await createTestInstance();
  const receiver = await addReceiver(hookwell, { ordering: "endpoint" });
  await hookwell.startWorker();
  await publishTraced(hookwell);
  await emit(hookwell.sql);
  await untilStatuses(hookwell, { delivered: 2 });
  expect(receiver.requests.map(({ headers }) => headers.traceparent)).toEqual([traceparent, undefined]);
});

test("with an exporter, each attempt is a span of the publisher's trace, and the receiver's parent", async () => {
  const collector = await startReceiver(() => 200);
  const exported = [];
  collector.server.on("request", (request) => request.on("data", (chunk) => exported.push(chunk)));
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url);
  vi.stubEnv("OTEL_SERVICE_NAME", "outgoing-webhooks");
  vi.stubEnv("OTEL_SDK_DISABLED", undefined);
  vi.stubEnv("OTEL_TRACES_EXPORTER", undefined);
  onTestFinished(vi.unstubAllEnvs);

  const hookwell = await createTestInstance();
  const receiver = await startReceiver(({ headers }) => (headers["webhook-attempt"] === "1" ? 500 : 204));
  await addReceiver(hookwell, { url: `${receiver.url}/canary?token=canary`, retrySchedule: [0] });
  const worker = await hookwell.startWorker();
  await publishTraced(hookwell);
  await untilStatuses(hookwell, { delivered: 1 });
  await worker.stop();

  const contexts = receiver.requests.map(({ headers }) => headers.traceparent.split("-"));
  const spanIds = new Set([publisherSpanId, ...contexts.map(([, , spanId]) => spanId)]);
  expect([contexts.map(([, trace]) => trace), spanIds.size]).toEqual([[traceId, traceId], 3]);
  const protobuf = Buffer.concat(exported);
  for (const id of [traceId, ...spanIds]) expect(protobuf.toString("hex")).toContain(id);
  expect(protobuf.toString()).toContain("outgoing-webhooks");
  expect(protobuf.toString()).not.toContain("canary");
});

test("a worker that keeps its lease but routes nothing for a minute is unhealthy, until it does", async () => {
  const hookwell = await createTestInstance({ WEBHOOKS_LOG_LEVEL: "silent" });
  const { sql } = hookwell;
  await addReceiver(hookwell);
  const worker = await hookwell.startWorker();
  expect(worker.isHealthy()).toBe(true);

  await sql.begin(async (tx) => {
    await tx`lock table webhooks.delivery in share mode`;
    await emit(sql);
    const waiters = () => sql`select from pg_locks where relation = 'webhooks.delivery'::regclass and not granted`;
    await eventually(async () => expect(await waiters()).not.toHaveLength(0));

    const leaseEnd = async () => (await sql`select expires_at from webhooks.worker`)[0].expiresAt.getTime();
    const before = await leaseEnd();
    const now = performance.now.bind(performance);
    vi.spyOn(performance, "now").mockImplementation(() => now() + 61_000);
    onTestFinished(() => vi.restoreAllMocks());
    await eventually(async () => expect(await leaseEnd()).toBeGreaterThan(before));
    expect(worker.isHealthy()).toBe(false);
  });
  await eventually(() => expect(worker.isHealthy()).toBe(true));
});
