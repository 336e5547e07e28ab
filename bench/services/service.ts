import { Pool } from "undici";
import type { ReceiverAddress } from "../harness/reception.ts";
import type { Stage } from "../harness/stage.ts";
import type { BenchEvent } from "../traffic/events.ts";
import type { Workload } from "../traffic/workload.ts";

/** A whole webhook service, driven over HTTP, with the workload's endpoints in place. */
export interface Service {
  /** One event in one request. Returns the `webhook-id` that it will arrive with. */
  publish(event: BenchEvent): Promise<string>;
}

export type StartService = (stage: Stage, receiver: ReceiverAddress, workload: Workload) => Promise<Service>;

export interface ServiceAddress {
  origin: string;
  token: string;
}

export const publishersAtOnce = 64;

/** The same client for every service. A call fails unless it is answered with a 2xx, and returns the reply's `id`. */
export function callerOf(stage: Stage, { origin, token }: ServiceAddress) {
  const pool = new Pool(origin, { connections: publishersAtOnce });
  stage.defer(() => pool.destroy());
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };

  return async (method: "POST" | "PUT", path: string, body: string | object): Promise<string> => {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const response = await pool.request({ method, path: `/api/v1${path}`, headers, body: text });
    const reply = await response.body.text();
    if (response.statusCode >= 300) throw new Error(`${method} ${path} got ${response.statusCode}: ${reply}`);
    return JSON.parse(reply).id;
  };
}
