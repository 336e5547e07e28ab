import { isIP } from "node:net";
import { blocksOf, listsName } from "./allowlist.ts";
import { guard, plainHttpRefusal } from "./guard.ts";
import { hostOf, isHostName, localhostAddresses } from "./host.ts";

const maxUrlLength = 2048;

const invalidHost = "The URL's host or port is not valid.";
const tooLong = { error: `A URL can have at most ${maxUrlLength} characters.` };

/** Answers the normal form of a pasted URL, if it passes every rule that needs no lookup. No message repeats it. */
export function checkUrl(text: string, allowlist: string[]): { url: string } | { error: string } {
  const pasted = text.trim();
  if (pasted.length > maxUrlLength) return tooLong;
  if (/[\p{Cc}\p{Cs}]/u.test(pasted)) return { error: "The URL has a line break or a control character inside it." };
  if (!/^https?:\/\//i.test(pasted)) return { error: "The URL must start with https://." };

  const parsed = URL.parse(pasted);
  // Parsed anew and not changed with a setter. Some hosts parse to a form that does not, on which a setter ends the process.
  const server = parsed && URL.parse(parsed.origin.replace(/\.(?=(:\d+)?$)/, ""));
  if (!parsed || !server) return { error: invalidHost };
  if (parsed.username || parsed.password) {
    return {
      error: "A URL cannot hold a user or password. Put an Authorization header in `headers`, which is encrypted.",
    };
  }
  const error = hostError(server, allowlist);
  if (error) return { error };

  const url = server.origin + requestPath(parsed, pasted);
  return url.length > maxUrlLength ? tooLong : { url };
}

/**
 * The path and query to request. `URL` would escape quotes in the query, which breaks a signed one, so the query
 * comes from the text, with only those characters escaped that cannot travel in a request line.
 */
export function requestPath(parsed: URL, text: string): string {
  const query = /^[^?#]*(\?[^#]*)/.exec(text)?.[1] ?? "";
  return parsed.pathname + query.replace(/[^!-~]+/g, encodeURIComponent);
}

function hostError(url: URL, allowlist: string[]): string | null {
  const host = hostOf(url);
  if (url.port === "0" || !(isIP(host) || isHostName(host))) return invalidHost;

  const knownAddresses = isIP(host) ? [host] : localhostAddresses(host);
  if (knownAddresses) {
    const decision = guard(url, knownAddresses, allowlist);
    return "error" in decision ? decision.error : null;
  }
  // Whether a name lies in a listed block shows only once it is resolved.
  const mayBeListed = listsName(allowlist, host) || blocksOf(allowlist).length > 0;
  return url.protocol === "https:" || mayBeListed ? null : plainHttpRefusal;
}
