import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { allOf, type Fragment } from "../db/fragments.ts";
import { errorCodes, explainFailure } from "../egress/failures.ts";
import { attemptTriggers } from "../policy/retry.ts";

const headersSchema = z.record(z.string(), z.string()).nullable();

export const attemptSchema = z
  .object({
    deliveryId: z.string(),
    tenantId: z.string(),
    endpointId: z.string(),
    number: z.number(),
    trigger: z.enum(attemptTriggers),
    outcome: z.enum(["in_flight", "succeeded", "failed", "interrupted"]),
    httpStatus: z.number().nullable(),
    errorCode: z.enum(errorCodes).nullable(),
    explanation: z.string().nullable().describe("The failure in plain words."),
    startedAt: z.iso.datetime(),
    durationMs: z.number().nullable(),
    url: z.string().nullable(),
    address: z.string().nullable().describe("The IP address that was reached."),
    secretFingerprints: z.array(z.string()),
    requestHeaders: headersSchema,
    responseHeaders: headersSchema,
    responseExcerpt: z.string().nullable(),
  })
  .meta({ id: "Attempt" });

export type Attempt = z.output<typeof attemptSchema>;

type Converted = "explanation" | "startedAt" | "secretFingerprints" | "requestHeaders" | "responseHeaders";

export interface AttemptRow extends Omit<Attempt, Converted> {
  startedAt: Date;
  secretFingerprints: string | null;
  requestHeaders: string | null;
  responseHeaders: string | null;
}

/** Expects `attempt` in scope. No request lasts two minutes, so one with no outcome by then was cut off by a crash. */
export function attemptOutcome(sql: Sql): Fragment {
  return sql`coalesce(attempt.outcome,
    case when attempt.started_at > webhooks.now() - interval '2 minutes' then 'in_flight' else 'interrupted' end)`;
}

export function attemptErrorCode(sql: Sql): Fragment {
  return sql`case when ${attemptOutcome(sql)} = 'interrupted' then 'interrupted' else attempt.error_code end`;
}

/** Selects an `AttemptRow` from `attempt`. */
export function attemptColumns(sql: Sql): Fragment {
  return sql`
    webhooks.public_id('dlv', delivery_id) as delivery_id, tenant_id,
    webhooks.public_id('ep', endpoint_id) as endpoint_id, number, trigger,
    ${attemptOutcome(sql)} as outcome, http_status, ${attemptErrorCode(sql)} as error_code, started_at,
    duration_ms, url, address, secret_fingerprints, request_headers, response_headers, response_excerpt`;
}

export function toAttempt(row: AttemptRow): Attempt {
  return {
    ...row,
    explanation: row.errorCode && explainFailure(row.errorCode, row.httpStatus),
    startedAt: row.startedAt.toISOString(),
    secretFingerprints: row.secretFingerprints ? row.secretFingerprints.split(" ") : [],
    requestHeaders: parseHeaders(row.requestHeaders),
    responseHeaders: parseHeaders(row.responseHeaders),
  };
}

/** A header that came several times has its values joined by commas. */
function parseHeaders(lines: string | null): Record<string, string> | null {
  if (lines === null) return null;
  const headers = new Map<string, string>();
  for (const [, name = "", value = ""] of lines.matchAll(/^([^:\n]+): ?([^\r\n]*)/gm)) {
    headers.set(name, headers.has(name) ? `${headers.get(name)}, ${value}` : value);
  }
  return Object.fromEntries(headers);
}

/** One delivery's attempts, newest first. */
export async function latestAttempts(sql: Sql, deliveryId: string, limit: number, below?: string): Promise<Attempt[]> {
  const rows = await sql<AttemptRow[]>`
    select ${attemptColumns(sql)} from webhooks.delivery_attempt attempt
    where ${allOf(sql, [sql`delivery_id = ${deliveryId}::uuid`, below && sql`number < ${below}::int`])}
    order by number desc limit ${limit}`;
  return rows.map(toAttempt);
}
