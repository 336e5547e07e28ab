import { Pool } from "undici";
import { freePort } from "../../lib/cluster/free-port.ts";
import { nowMs, secondsSince } from "../harness/clock.ts";
import { concurrently } from "../harness/concurrently.ts";
import { startProgram } from "../harness/programs.ts";
import type { Measure, Stage } from "../harness/stage.ts";
import { meterCpu } from "../harness/usage.ts";
import { installHookwell, startHookwellWeb } from "../senders/hookwell.ts";
import { eventAt } from "../traffic/events.ts";
import { eventType, type Workload } from "../traffic/workload.ts";

const connections = 64;

type StartApi = (stage: Stage, port: number) => Promise<{ pid: number; apiKey: string }>;

export const startHookwellApi: StartApi = async (stage, port) => {
  const variables = await installHookwell(stage);
  const pid = await startHookwellWeb(stage, variables, port);
  return { pid, apiKey: variables.WEBHOOKS_ADMIN_API_KEY };
};

export const startBareApi: StartApi = async (stage, port) => {
  const { pid } = await startProgram(stage, "bare-api", { databaseUrl: stage.databaseUrl, port });
  return { pid, apiKey: "unchecked" };
};

/** One event a request, with no worker running. */
export function restPublish(startApi: StartApi, workload: Workload): Measure {
  return async (stage) => {
    const port = await freePort(0);
    const { pid, apiKey } = await startApi(stage, port);
    const headers = { authorization: `Bearer ${apiKey}`, "content-type": "application/json" };
    const requests = Array.from({ length: workload.events }, (_, index) => {
      const { tenant, data } = eventAt(workload, index);
      const body = Buffer.from(`{"type":"${eventType}","data":${data}}`);
      return { path: `/api/v1/tenants/${tenant}/events`, headers, body };
    });
    return postAll(stage, { pid, port }, requests);
  };
}

/** Fails unless every request makes an event. */
export async function postAll(
  stage: Stage,
  { pid, port }: { pid: number; port: number },
  requests: { path: string; headers: Record<string, string>; body: Buffer }[],
) {
  const pool = new Pool(`http://127.0.0.1:${port}`, { connections });
  stage.defer(() => pool.destroy());
  const cpuUsed = meterCpu({ server: pid, PostgreSQL: stage.postgresPid });
  const start = nowMs();
  await concurrently(requests, connections, async (request) => {
    const { statusCode, body } = await pool.request({ method: "POST", ...request });
    const reply = await body.text();
    if (statusCode !== 202) throw new Error(`A publish got ${statusCode}: ${reply}`);
  });
  return { "requests/s": requests.length / secondsSince(start), ...cpuUsed() };
}
