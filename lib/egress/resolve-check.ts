import { setTimeout as delay } from "node:timers/promises";
import { guard } from "./guard.ts";
import { hostOf } from "./host.ts";
import { addressesOf, type Resolver, systemResolver } from "./resolver.ts";

const lookupBudgetMs = 1000;

/**
 * Answers why a URL from `checkUrl` would be refused if it were sent to now, or null. A host that does not resolve,
 * or not quickly, passes: this is early advice for whoever saves it, and the guard runs again on every connection.
 */
export async function checkDestination(
  url: string,
  allowlist: string[],
  resolver: Resolver = systemResolver,
): Promise<string | null> {
  const parsed = new URL(url);
  const lookup = addressesOf(hostOf(parsed), resolver).catch(() => []);
  const decision = guard(parsed, await Promise.race([lookup, delay(lookupBudgetMs, [])]), allowlist);
  return "error" in decision ? decision.error : null;
}
