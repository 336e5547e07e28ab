import type { Sql } from "../db/database.ts";
import type { InstanceState } from "../metrics/state.ts";
import { type Finding, failure, fine, warning } from "./finding.ts";

/** Workers take up due work within milliseconds, so a minute is no passing delay. */
const overdueSeconds = 60;

export function checkWorkers({ workers, isSendingPaused }: InstanceState): Finding {
  if (workers === 0) return failure("Workers", "None is running, so nothing is sent.", "Run: hookwell worker");
  if (!isSendingPaused) return fine("Workers", `${workers} running.`);
  return warning("Workers", "All sending is paused.", "Resume it in the console, or with POST /api/v1/sending/resume.");
}

export function checkBacklog(state: InstanceState): Finding {
  const detail = `Events to route: ${state.unroutedEvents}. Unfinished deliveries: ${state.unfinishedDeliveries}.`;
  const waitedSeconds = Math.round(Math.max(state.unroutedSeconds, state.unattendedSeconds));
  if (waitedSeconds < overdueSeconds) return fine("Backlog", detail);
  const remedy = "Read the workers' logs for errors. If they are only busy, run more of them.";
  return failure("Backlog", `${detail} Due work has waited ${waitedSeconds} s for a worker.`, remedy);
}

export async function checkEndpoints(sql: Sql, state: InstanceState): Promise<Finding> {
  const unsigned = await sql<{ id: string }[]>`
    select webhooks.public_id('ep', endpoint_id) as id from webhooks.lane where lacks_secret order by 1 limit 10`;
  if (unsigned.length > 0) {
    const remedy = "Rotate the secret, or give every worker its WEBHOOKS_ENDPOINT_SECRET_* variable.";
    return failure("Endpoints", `No usable secret: ${unsigned.map(({ id }) => id).join(", ")}.`, remedy);
  }
  const { unhealthyEndpoints: unhealthy, disabledEndpoints: disabled } = state;
  if (unhealthy + disabled === 0) return fine("Endpoints", "None is unhealthy or disabled.");
  const remedy = "The console's home page gives the cause. Resume a disabled endpoint once its receiver is mended.";
  return warning("Endpoints", `${unhealthy} unhealthy and ${disabled} disabled; their deliveries are held.`, remedy);
}
