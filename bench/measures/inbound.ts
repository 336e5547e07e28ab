import { freePort } from "../../lib/cluster/free-port.ts";
import { generateSecret } from "../../lib/signing/secret.ts";
import { createSigner } from "../../lib/signing/sign.ts";
import type { Measure } from "../harness/stage.ts";
import { callerOf } from "../services/service.ts";
import { eventAt } from "../traffic/events.ts";
import { eventType, type Workload } from "../traffic/workload.ts";
import { postAll, startHookwellApi } from "./rest-publish.ts";

/** The traffic of REST publishing, to a source for each tenant. Every request is verified and deduplicated. */
export function inbound(workload: Workload): Measure {
  return async (stage) => {
    const port = await freePort(0);
    const { pid, apiKey } = await startHookwellApi(stage, port);
    const call = callerOf(stage, { origin: `http://127.0.0.1:${port}`, token: apiKey });
    const events = Array.from({ length: workload.events }, (_, index) => eventAt(workload, index));

    const secret = generateSecret("v1");
    const sourceIds = new Map<string, string>();
    for (const tenant of new Set(events.map((event) => event.tenant))) {
      const source = { kind: "inbound", name: `in${sourceIds.size}`, tenant, scheme: "standard", secret };
      sourceIds.set(tenant, await call("POST", "/sources", source));
    }

    const sign = createSigner([secret]);
    const timestamp = Math.floor(Date.now() / 1000);
    const requests = events.map(({ tenant, data }, index) => {
      const body = Buffer.from(`{"type":"${eventType}","data":${data}}`);
      const headers = {
        "content-type": "application/json",
        "webhook-id": `msg_${index}`,
        "webhook-timestamp": String(timestamp),
        "webhook-signature": sign(`msg_${index}`, timestamp, body),
      };
      return { path: `/api/v1/inbound/${sourceIds.get(tenant)}`, headers, body };
    });
    return postAll(stage, { pid, port }, requests);
  };
}
