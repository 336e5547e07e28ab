import { freePort } from "../../lib/cluster/free-port.ts";
import { startHookwellWeb, startHookwellWorker } from "../senders/hookwell.ts";
import { eventType } from "../traffic/workload.ts";
import { callerOf, type StartService } from "./service.ts";

/** One web process and one worker, as `hookwell start` runs them. */
export const startHookwellService: StartService = async (stage, receiver, workload) => {
  const { variables } = await startHookwellWorker(stage, receiver, [workload]);
  const port = await freePort(0);
  await startHookwellWeb(stage, variables, port);
  const call = callerOf(stage, { origin: `http://127.0.0.1:${port}`, token: variables.WEBHOOKS_ADMIN_API_KEY });
  return {
    publish: ({ tenant, data }) => call("POST", `/tenants/${tenant}/events`, `{"type":"${eventType}","data":${data}}`),
  };
};
