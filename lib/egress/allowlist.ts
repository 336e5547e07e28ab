import { isIP } from "node:net";
import { domainToASCII } from "node:url";
import ipaddr from "ipaddr.js";
import { type Block, classifyAddress, contains, effectiveAddress } from "./address.ts";
import { isHostName } from "./host.ts";

type Parsed = { entry: string } | { error: string };

const malformed = {
  error:
    "Use a CIDR block (10.0.0.0/8), an address, a host name, or a suffix (.internal.example), " +
    "with no scheme, port or path.",
};

/** Answers the normal form, which the functions below expect. */
export function parseAllowlistEntry(text: string): Parsed {
  const entry = text.trim().replace(/^\[(.*)\]$/, "$1");
  const [, address = "", bits] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(entry) ?? [];
  if (!isIP(address)) return parseName(entry);
  return bits === undefined ? parseAddress(address) : parseBlock(address, Number(bits));
}

function parseAddress(address: string): Parsed {
  const verdict = classifyAddress(address);
  if (verdict.kind === "forbidden") return { error: `This is ${verdict.reason}, which can never be allowed.` };
  return { entry: effectiveAddress(address).toString() };
}

function parseBlock(address: string, bits: number): Parsed {
  const [family, width] = isIP(address) === 4 ? [ipaddr.IPv4, 32] : [ipaddr.IPv6, 128];
  if (bits > width) return { error: `The number after the slash must be from 0 to ${width}.` };
  return { entry: `${family.networkAddressFromCIDR(`${address}/${bits}`)}/${bits}` };
}

function parseName(text: string): Parsed {
  const [, suffixMark, written = ""] = /^(\*?\.)?([^/\\?#:@\s]+?)\.?$/.exec(text) ?? [];
  const name = domainToASCII(written);
  // URL parsing reads "10.1" and "0x7f.1" as addresses, which is seldom what their author meant.
  if (!isHostName(name) || isIP(name)) return malformed;
  return { entry: suffixMark ? `.${name}` : name };
}

export function listsName(allowlist: string[], host: string): boolean {
  return !isIP(host) && allowlist.some((entry) => (entry.startsWith(".") ? host.endsWith(entry) : host === entry));
}

export function listsAddress(allowlist: string[], address: string): boolean {
  const forms = [effectiveAddress(address), ipaddr.parse(address)];
  return blocksOf(allowlist).some((block) => forms.some((form) => contains(block, form)));
}

export function blocksOf(allowlist: string[]): Block[] {
  return allowlist.flatMap((entry) => {
    const family = isIP(entry);
    const cidr = family ? `${entry}/${family === 4 ? 32 : 128}` : entry;
    return ipaddr.isValidCIDR(cidr) ? [ipaddr.parseCIDR(cidr)] : [];
  });
}
