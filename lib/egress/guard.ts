import { classifyAddress } from "./address.ts";
import { listsAddress, listsName } from "./allowlist.ts";
import { hostOf } from "./host.ts";

export const plainHttpRefusal = "Use https. Plain http is allowed only to a host on the endpoint's internalAllowlist.";

/**
 * Decides which of a host's addresses may be connected to, on save and on every connection. One refused answer
 * discredits the others, except those that an admin listed: `localhost` works with 127.0.0.1 alone allowed.
 * A refusal never names the address, which would show a tenant what internal names resolve to.
 */
export function guard(url: URL, answers: string[], allowlist: string[]): { addresses: string[] } | { error: string } {
  const isNameListed = listsName(allowlist, hostOf(url));
  const judged = answers.map((address) => {
    const isListed = isNameListed || listsAddress(allowlist, address);
    return { address, isListed, refusal: refusalOf(url, address, isListed) };
  });

  const error = judged.find(({ refusal }) => refusal)?.refusal;
  if (!error) return { addresses: answers };
  const addresses = judged.filter(({ isListed, refusal }) => isListed && !refusal).map(({ address }) => address);
  return addresses.length > 0 ? { addresses } : { error };
}

function refusalOf(url: URL, address: string, isListed: boolean): string | null {
  const verdict = classifyAddress(address);
  if (verdict.kind === "forbidden") return `The host has ${verdict.reason}, which can never be allowed.`;
  if (isListed) return null;
  if (verdict.kind === "internal") {
    return `The host has ${verdict.reason}. An instance admin can allow it in the endpoint's internalAllowlist.`;
  }
  return url.protocol === "https:" ? null : plainHttpRefusal;
}
