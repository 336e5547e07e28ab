import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { demandInstanceAdmin } from "../access/demand.ts";
import type { Principal } from "../access/principal.ts";
import { violates } from "../db/errors.ts";
import type { EndpointRow } from "../db/schema/endpoints.ts";
import { checkDestination } from "../egress/resolve-check.ts";
import { checkUrl } from "../egress/url.ts";
import { invalidField, Problem } from "../problem.ts";
import type { targetFields } from "./fields.ts";

type Target = z.output<typeof targetFields>;

type GivenTarget = Partial<Target> & { headers?: object | null };
type StoredTarget = Pick<EndpointRow, "url" | "internalAllowlist">;

/** A new endpoint's target in normal form, if the principal may set it. A pull endpoint has none. */
export function checkNewTarget(principal: Principal, kind: EndpointRow["kind"], given: GivenTarget): Target | null {
  if (kind === "pull") return refuseTarget(given);
  if (given.url === undefined) throw invalidField("url", "Required.");
  return checkTarget(principal, given.url, given.internalAllowlist);
}

/** Custom headers are refused too, since whoever pulls would read their values. */
function refuseTarget({ url, internalAllowlist, headers }: GivenTarget): null {
  const given = Object.entries({ url, internalAllowlist, headers }).find(
    ([, value]) => Object.keys(value ?? {}).length > 0,
  );
  if (given) throw invalidField(given[0], "A pull endpoint has none.");
  return null;
}

function checkTarget(principal: Principal, url: string, internalAllowlist: string[] = []): Target {
  if (internalAllowlist.length > 0) demandInstanceAdmin(principal, "Setting an internal allowlist");
  const checked = checkUrl(url, internalAllowlist);
  if ("error" in checked) throw invalidField("url", checked.error);
  return { url: checked.url, internalAllowlist };
}

/** The same for an edit. Null when the target stays as it is, so that a form may send back what it was shown. */
export function checkTargetChange(principal: Principal, current: StoredTarget, given: GivenTarget): Target | null {
  if (current.url === null) return refuseTarget(given);
  const { url = current.url, internalAllowlist = current.internalAllowlist } = given;
  if (url === current.url && isDeepStrictEqual(internalAllowlist, current.internalAllowlist)) return null;
  if (current.internalAllowlist.length > 0) {
    demandInstanceAdmin(principal, "Changing the URL or allowlist of an allowlisted endpoint");
  }
  return checkTarget(principal, url, internalAllowlist);
}

/** Looks the host up, so call it before taking any lock. */
export async function checkResolvedTarget(target: Target | null): Promise<void> {
  const refusal = target && (await checkDestination(target.url, target.internalAllowlist));
  if (refusal) throw invalidField("url", refusal);
}

export function explainDuplicateUrl(error: unknown): never {
  if (!violates(error, "endpoint_url")) throw error;
  const message = "This tenant already has an endpoint with this URL.";
  throw new Problem("already_exists", message, [{ path: "url", message }]);
}

/** For the audit log. A URL's path and query often hold a token, so only its origin is shown. */
export function auditedTarget(target: StoredTarget | null) {
  return target && { origin: originOf(target.url), internalAllowlist: target.internalAllowlist };
}

export function originOf(url: string | null): string | null {
  return url && new URL(url).origin;
}
