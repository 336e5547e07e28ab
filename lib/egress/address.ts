import ipaddr from "ipaddr.js";

export type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Block = [Address, number];

/** An `internal` address needs an allowlist. A `forbidden` one is refused whatever the allowlist says. */
export type Verdict = { kind: "public" } | { kind: "internal" | "forbidden"; reason: string };

const metadata = "a cloud metadata address";

const forbidden = ranges({
  "0.0.0.0/8": "an unspecified address (RFC 1122)",
  "::/128": "an unspecified address (RFC 4291)",
  "169.254.0.0/16": "a link-local or cloud metadata address (RFC 3927)",
  "100.100.100.200/32": metadata,
  "168.63.129.16/32": metadata,
  "192.0.0.192/32": metadata,
  "fd00:ec2::/32": metadata,
  "fd20:ce::254/128": metadata,
  "fd00:42::42/128": metadata,
  "fd00:c1::a9fe:a9fe/128": metadata,
  "fd00:a9fe:a9fe::1/128": metadata,
  "fe80::a9fe:a9fe/128": metadata,
});

/** The IANA special-purpose registries (RFC 6890), and multicast. */
const internal = ranges({
  "10.0.0.0/8": "a private address (RFC 1918)",
  "100.64.0.0/10": "a carrier-grade NAT address (RFC 6598)",
  "127.0.0.0/8": "a loopback address (RFC 1122)",
  "172.16.0.0/12": "a private address (RFC 1918)",
  "192.0.0.0/24": "an IETF protocol address (RFC 6890)",
  "192.0.2.0/24": "a documentation address (RFC 5737)",
  "192.31.196.0/24": "an AS112 address (RFC 7535)",
  "192.52.193.0/24": "a multicast relay address (RFC 7450)",
  "192.88.99.0/24": "a 6to4 relay address (RFC 7526)",
  "192.168.0.0/16": "a private address (RFC 1918)",
  "192.175.48.0/24": "an AS112 address (RFC 7534)",
  "198.18.0.0/15": "a benchmarking address (RFC 2544)",
  "198.51.100.0/24": "a documentation address (RFC 5737)",
  "203.0.113.0/24": "a documentation address (RFC 5737)",
  "224.0.0.0/4": "a multicast address (RFC 5771)",
  "240.0.0.0/4": "a reserved or broadcast address (RFC 1112, RFC 919)",
  "::1/128": "a loopback address (RFC 4291)",
  "2001::/23": "an IETF protocol address (RFC 2928)",
  "2001:db8::/32": "a documentation address (RFC 3849)",
  "2620:4f:8000::/48": "an AS112 address (RFC 7534)",
  "3fff::/20": "a documentation address (RFC 9637)",
  "fc00::/7": "a private address (RFC 4193)",
  "fe80::/10": "a link-local address (RFC 4291)",
  "ff00::/8": "a multicast address (RFC 4291)",
});

const globalUnicast = ipaddr.parseCIDR("2000::/3");

/** `::` and `::1` lie in the IPv4-compatible block, but carry no IPv4 address. */
const unspecifiedAndLoopback = ipaddr.parseCIDR("::/127");

/** The byte at which an IPv4 address starts, in each kind of IPv6 address that carries one. */
const embeddings = ranges({
  "::ffff:0:0/96": 12, // mapped, RFC 4291
  "::/96": 12, // compatible, RFC 4291
  "64:ff9b::/96": 12, // NAT64, RFC 6052
  "2002::/16": 2, // 6to4, RFC 3056
});

/** A network's own NAT64 prefix (RFC 8215): never public, but no allowlist may make it a way to a forbidden address. */
const localNat64 = ipaddr.parseCIDR("64:ff9b:1::/48");

export function classifyAddress(text: string): Verdict {
  const address = effectiveAddress(text);
  const forbiddenReason = lookUp(forbidden, contains(localNat64, address) ? ipv4At(address, 12) : address);
  if (forbiddenReason) return { kind: "forbidden", reason: forbiddenReason };
  const reason = lookUp(internal, address);
  if (reason) return { kind: "internal", reason };
  if (address.kind() === "ipv4" || contains(globalUnicast, address)) return { kind: "public" };
  return { kind: "internal", reason: "a reserved address (RFC 4291)" };
}

/** Where a packet ends up: the IPv4 address inside an IPv6 one, if there is one. */
export function effectiveAddress(text: string): Address {
  const address = ipaddr.parse(text);
  const offset = contains(unspecifiedAndLoopback, address) ? undefined : lookUp(embeddings, address);
  return offset === undefined ? address : ipv4At(address, offset);
}

export function contains(block: Block, address: Address): boolean {
  return block[0].kind() === address.kind() && address.match(block);
}

function ipv4At(address: Address, offset: number): Address {
  return ipaddr.fromByteArray(address.toByteArray().slice(offset, offset + 4));
}

function ranges<Value>(table: Record<string, Value>): [Block, Value][] {
  return Object.entries(table).map(([cidr, value]) => [ipaddr.parseCIDR(cidr), value]);
}

function lookUp<Value>(table: [Block, Value][], address: Address): Value | undefined {
  return table.find(([block]) => contains(block, address))?.[1];
}
