import { setTimeout as sleep } from "node:timers/promises";

const patienceMs = 300_000;

/** Repeats `attempt` until it gives a truthy value. An error counts as not yet, since anything may be down. */
export async function until<Result>(what: string, attempt: () => Result | Promise<Result>) {
  let cause: unknown;
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(200)) {
    try {
      const result = await attempt();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Gave up waiting for ${what}.`, { cause });
}
