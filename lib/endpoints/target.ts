import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { demandInstanceAdmin } from "../access/demand.ts";
import type { Principal } from "../access/principal.ts";
import { violates } from "../db/errors.ts";
import { checkDestination } from "../egress/resolve-check.ts";
import { checkUrl } from "../egress/url.ts";
import { invalidField, Problem } from "../problem.ts";
import type { targetFields } from "./fields.ts";

type Target = z.output<typeof targetFields>;

/** A new endpoint's target in normal form, if the principal may set it. */
export function checkTarget(principal: Principal, url: string, internalAllowlist: string[] = []): Target {
  if (internalAllowlist.length > 0) demandInstanceAdmin(principal, "Setting an internal allowlist");
  const checked = checkUrl(url, internalAllowlist);
  if ("error" in checked) throw invalidField("url", checked.error);
  return { url: checked.url, internalAllowlist };
}

/** The same for an edit. Null when the target stays as it is, so that a form may send back what it was shown. */
export function checkTargetChange(principal: Principal, current: Target, given: Partial<Target>): Target | null {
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
export function auditedTarget({ url, internalAllowlist }: Target) {
  return { origin: new URL(url).origin, internalAllowlist };
}
