import { randomUUID } from "node:crypto";
import { z } from "zod";
import { parseInput } from "../input.ts";
import { tenantOption } from "./publish.ts";

export interface ProcessOptions {
  /** The tenant of the event. Left out, it is `default`. */
  tenant?: string;
  /** Told when the event could not be published. By default that is a process warning. */
  onPublishError?(error: unknown): void;
}

const processSchema = z.strictObject({
  name: z.string().regex(/^[\w-]{1,100}$/, "Must be up to 100 letters, digits, _ and -."),
  tenant: tenantOption,
});

type Fire = (event: { type: string; data: object; tenant: string }) => Promise<unknown>;

/** The event holds no result and no error's text, since either may quote the run's inputs. */
export async function runProcess<Result>(
  fire: Fire,
  name: string,
  run: () => Result,
  { onPublishError = warn, ...options }: ProcessOptions = {},
): Promise<Awaited<Result>> {
  const { tenant } = parseInput(processSchema, { tenant: "default", ...options, name });
  const startedAt = new Date();
  const start = performance.now();
  let outcome = "failed";
  try {
    const result = await run();
    outcome = "completed";
    return result;
  } finally {
    const data = { name, runId: randomUUID(), startedAt, durationMs: Math.round(performance.now() - start) };
    // The work is done by now, and a caller that saw it throw might do it again.
    await fire({ type: `process.${name}.${outcome}`, data, tenant }).catch(onPublishError);
  }
}

function warn(error: unknown): void {
  process.emitWarning(`The event of a process was not published. ${error}`, "HookwellWarning");
}
