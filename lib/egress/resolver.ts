import { Resolver as DnsClient } from "node:dns/promises";
import { existsSync, readFileSync } from "node:fs";
import { isIP } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { classifyError, EgressError } from "./classify-failure.ts";
import { localhostAddresses } from "./host.ts";

/** Answers a name's addresses, or rejects. */
export type Resolver = (name: string) => Promise<string[]>;

/** Long enough for a burst of connections to share one lookup, short enough to follow a failover. */
const cacheMs = 10_000;

/** Some name servers never answer for IPv6. This is how long IPv4 answers wait for them (as in RFC 8305). */
const ipv6GraceMs = 50;

interface Sources {
  dns: Record<"resolve4" | "resolve6", Resolver>;
  hostsPath: string;
  resolvConfPath: string;
}

/**
 * `dns.lookup` runs on libuv's four threads, where four hanging names would stall every other. c-ares needs no
 * thread, but as Node exposes it, it knows neither the hosts file nor search domains, so both are read here.
 */
export function createResolver({ dns, hostsPath, resolvConfPath }: Sources): Resolver {
  const files = new LRUCache<string, string[][]>({ max: 2, ttl: cacheMs, memoMethod: readWords });
  const answers = new LRUCache<string, string[]>({
    max: 10_000,
    ttl: cacheMs,
    ignoreFetchAbort: true,
    fetchMethod: lookUp,
  });

  async function lookUp(name: string): Promise<string[]> {
    const hosts = files.memo(hostsPath).filter(([, ...names]) => names.includes(name));
    const listed = hosts.map(([address = ""]) => address).filter(isIP);
    if (listed.length > 0) return listed;

    for (const candidate of candidatesFor(name)) {
      const addresses = await query(candidate);
      if (addresses.length > 0) return addresses;
    }
    throw new EgressError("dns_not_found");
  }

  /** A dotted name is tried as it stands first: under Kubernetes' `ndots:5` a public name costs four misses. */
  function candidatesFor(name: string): string[] {
    const search = files.memo(resolvConfPath).findLast(([keyword]) => keyword === "search" || keyword === "domain");
    const qualified = (search ?? [])
      .slice(1)
      .filter((domain) => domain !== ".")
      .map((domain) => `${name}.${domain}`);
    return name.includes(".") ? [name, ...qualified] : [...qualified, name];
  }

  async function query(name: string): Promise<string[]> {
    const pendingIpv6 = dns.resolve6(name).catch(noAnswer);
    const ipv4 = await dns.resolve4(name).catch(noAnswer);
    const ipv6 = await (ipv4?.length ? Promise.race([pendingIpv6, delay(ipv6GraceMs, [])]) : pendingIpv6);
    if (!ipv4 && !ipv6?.length) throw new EgressError("dns_failed");
    return [...(ipv4 ?? []), ...(ipv6 ?? [])];
  }

  return async (name) => localhostAddresses(name) ?? answers.forceFetch(name);
}

export const systemResolver = createResolver({
  dns: new DnsClient({ timeout: 1500, tries: 2 }),
  hostsPath: "/etc/hosts",
  resolvConfPath: "/etc/resolv.conf",
});

/** A literal is its own answer, so that it meets the guard by the same road as a name. */
export async function addressesOf(host: string, resolver: Resolver): Promise<string[]> {
  const addresses = isIP(host) ? [host] : await resolver(host);
  if (addresses.length === 0) throw new EgressError("dns_not_found");
  return addresses;
}

/** Empty when the name has no such record, and null when the name servers did not say. */
function noAnswer(error: unknown): string[] | null {
  return classifyError(error) === "dns_not_found" ? [] : null;
}

function readWords(path: string): string[][] {
  const lines = existsSync(path) ? readFileSync(path, "utf8").toLowerCase().split("\n") : [];
  return lines.map((line) =>
    line
      .replace(/[#;].*/s, "")
      .trim()
      .split(/\s+/),
  );
}
