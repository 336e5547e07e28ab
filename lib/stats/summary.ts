import { z } from "zod";
import type { ErrorCode } from "../egress/failures.ts";
import { type Counters, type Histogram, percentile } from "./counters.ts";

const percentilesSchema = z.object({ p50: z.number().nullable(), p95: z.number().nullable() });

export const summarySchema = z.object({
  delivered: z.int().describe("Attempts that succeeded."),
  failed: z.int().describe("Attempts that failed. One that a worker's crash cut off is neither."),
  deadLetters: z.int().describe("Deliveries that became dead letters."),
  successRate: z.number().nullable().describe("From 0 to 1; null with no attempts."),
  latencyMs: percentilesSchema.describe("How long receivers took to answer, within 5%."),
  publishToDeliveryMs: percentilesSchema.describe("From publishing to the end of the successful attempt, within 5%."),
});

export const errorCodeSchema = z.string() as z.ZodType<ErrorCode>;

export const causeSchema = z.object({ errorCode: errorCodeSchema, httpStatus: z.int().nullable(), count: z.int() });

export function summarise(counters: Counters): z.output<typeof summarySchema> {
  const { succeeded = 0, failed = 0, dead_letter: deadLetters = 0 } = counters;
  return {
    delivered: succeeded,
    failed,
    deadLetters,
    successRate: succeeded + failed === 0 ? null : succeeded / (succeeded + failed),
    latencyMs: percentiles(counters, "latency"),
    publishToDeliveryMs: percentiles(counters, "lag"),
  };
}

function percentiles(counters: Counters, histogram: Histogram) {
  function at(fraction: number) {
    const milliseconds = percentile(counters, histogram, fraction);
    return milliseconds === null ? null : Number(milliseconds.toPrecision(3));
  }
  return { p50: at(0.5), p95: at(0.95) };
}

/** The commonest first. */
export function failureCauses(counters: Counters): z.output<typeof causeSchema>[] {
  return Object.entries(counters)
    .flatMap(([name, count]) => {
      const [kind, errorCode, status] = name.split(":");
      if (kind !== "error") return [];
      return { errorCode: errorCode as ErrorCode, httpStatus: status ? Number(status) : null, count };
    })
    .sort((a, b) => b.count - a.count);
}
