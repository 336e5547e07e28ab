import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DeliveryCounts } from "./counts.ts";
import { render } from "./exposition.ts";

function promtool(args, input) {
  const { status, stdout, stderr, error } = spawnSync("promtool", args, { input, encoding: "utf8" });
  if (error) throw error;
  return { status, output: stdout + stderr };
}

const valuesOf = (label, samples) =>
  new Set([...samples.keys()].map((key) => key.split(`${label}="`)[1]?.split('"')[0]));

test("buckets are cumulative and in order, and Prometheus reads them whatever a label holds", () => {
  const counts = new DeliveryCounts(false);
  for (const ms of [0, 10, 11, 1e6]) counts.of("a", "ep_1").attemptLatency.observe(ms);
  counts.of('odd "\\\n', "ep_1").attempts.failed++;
  const text = render(new Map([...counts.take()].reverse()));

  const buckets = [...text.matchAll(/attempt_latency_seconds_bucket\{event_type="a",le="(.*)"\} (\d)/g)];
  expect(buckets.map(([, bound, count]) => `${bound}:${count}`).join(" ")).toBe(
    "0.005:1 0.01:2 0.025:3 0.05:3 0.1:3 0.25:3 0.5:3 1:3 2.5:3 5:3 15:3 60:3 +Inf:4",
  );
  expect(promtool(["check", "metrics"], text)).toEqual({ status: 0, output: "" });
  expect(counts.take().size).toBe(0);
});

test("event types are bounded across restarts, and endpoints are a label only when asked for", () => {
  const counts = new DeliveryCounts(false);
  for (let n = 0; n < 150; n++) counts.of(`type.${n}`, `ep_${n}`).deliveries.delivered++;
  const samples = counts.take();
  expect(valuesOf("event_type", samples).size).toBe(101);
  expect(samples.get('webhook_deliveries_total{event_type="(other)",status="delivered"}')).toBe(50);
  expect(valuesOf("endpoint_id", samples)).toEqual(new Set([undefined]));

  const restarted = new DeliveryCounts(true);
  restarted.remember(samples.keys());
  restarted.of("type.new", "ep_1").deliveries.delivered++;
  expect(
    restarted.take().get('webhook_deliveries_total{event_type="(other)",endpoint_id="ep_1",status="delivered"}'),
  ).toBe(1);
});

test("the alert rules fire when they should", () => {
  expect(promtool(["check", "rules", "deploy/prometheus/alerts.yml"]).output).toContain("SUCCESS");
  expect(promtool(["test", "rules", "deploy/prometheus/alerts.test.yml"]).output).toContain("SUCCESS");
});

test("Prometheus parses every query of the dashboard", () => {
  const { panels } = JSON.parse(readFileSync("deploy/grafana/hookwell.json", "utf8"));
  const queries = panels.flatMap(({ targets }) => targets.map(({ expr }) => expr.replaceAll("$__rate_interval", "1m")));
  const rules = queries.map((expr, index) => ({ record: `query_${index}`, expr }));
  const folder = mkdtempSync(join(tmpdir(), "hookwell-dashboard-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "rules.json");
  writeFileSync(file, JSON.stringify({ groups: [{ name: "dashboard", rules }] }));

  const checked = promtool(["check", "rules", file]);
  expect(checked).toEqual({ status: 0, output: expect.stringContaining(`SUCCESS: ${queries.length} rules found`) });
});

test.each(["deploy/prometheus/alerts.yml", "deploy/grafana/hookwell.json", "docs/operations.md"])(
  "%s names only metrics that exist",
  (path) => {
    const served = render(new Map());
    for (const name of readFileSync(path, "utf8").match(/\bwebhook_\w+/g)) {
      expect(served).toContain(`# TYPE ${name.replace(/_bucket$/, "")} `);
    }
  },
);
