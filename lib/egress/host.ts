/** A URL's host as a resolver or a socket takes it: an IPv6 address has no brackets. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}

/** Takes a name in lower-case ASCII. Underscores are outside RFC 1123, but container names have them. */
export function isHostName(name: string): boolean {
  return name.length <= 253 && name.split(".").every((label) => /^[a-z0-9_-]{1,63}$/.test(label));
}

/** RFC 6761: `localhost` and every name under it mean this machine, whatever a name server says. */
export function localhostAddresses(name: string): string[] | null {
  return name === "localhost" || name.endsWith(".localhost") ? ["127.0.0.1", "::1"] : null;
}

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\/\P{Cs}+$/iu.test(text) && URL.parse(text) !== null;
}
