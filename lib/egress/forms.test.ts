// Generated URLs, addresses and headers. They are data for pure functions: nothing here looks a name up or connects.
import fc from "fast-check";
import { expect, test } from "vitest";
import { classifyAddress } from "./address.ts";
import { retryAfterSeconds } from "./retry-after.ts";
import { checkUrl } from "./url.ts";

const check = (...property) => fc.assert(fc.property(...property), { seed: 8, numRuns: 1000 });

const byte = fc.nat(255);
const telling = fc.constantFrom([0, 0], [10, 1], [100, 64], [127, 0], [169, 254], [172, 16], [192, 168], [224, 0]);
const ipv4 = fc.tuple(fc.oneof(telling, fc.tuple(byte, byte)), byte, byte).map((bytes) => bytes.flat());

/** The ways in which a URL's host can name an IPv4 address. */
function spellings([a, b, c, d]) {
  const [high, low] = [a * 256 + b, c * 256 + d];
  const groups = `${high.toString(16)}:${low.toString(16)}`;
  const dotted = (write) => [a, b, c, d].map(write).join(".");
  return [
    `${dotted(String)}.`,
    dotted((part) => `0${part.toString(8)}`),
    dotted((part) => `0X${part.toString(16)}`),
    dotted(String).replace(/\d/g, (digit) => `%3${digit}`),
    dotted(String).replace(/\d/g, (digit) => String.fromCodePoint(0xff10 + Number(digit))),
    `${a}.${b}.${low}`,
    `${high * 65_536 + low}`,
    `[::ffff:${dotted(String)}]`,
    `[0:0:0:0:0:FFFF:${groups}]`,
    `[64:ff9b::${groups}]`,
    `[2002:${groups}::1]`,
  ];
}

test("every spelling of an address gets the verdict of its plain form, whatever is allowlisted", () => {
  check(ipv4, fc.constantFrom([], ["0.0.0.0/0", "::/0"]), (bytes, allowlist) => {
    const { kind } = classifyAddress(bytes.join("."));
    const isAllowed = kind === "public" || (kind === "internal" && allowlist.length > 0);
    const misjudged = spellings(bytes).filter((host) => "url" in checkUrl(`https://${host}/`, allowlist) !== isAllowed);
    expect(misjudged).toEqual([]);
  });
});

test("a URL is refused, or saved in a printable form that is saved again unchanged", () => {
  const piece = fc.constantFrom(..."a.:/\\?#@%[]'\" \té😀\0", "example.com", "%2e", "..", ":443", "xn--");
  const typed = fc.string({ unit: piece, maxLength: 8 }).chain((rest) => fc.constantFrom(rest, `example.com${rest}`));
  check(
    fc.oneof(
      fc.webUrl({ withQueryParameters: true }),
      typed.map((rest) => `https://${rest}`),
    ),
    (text) => {
      const saved = checkUrl(text, []);
      if ("error" in saved) return;
      expect(saved.url).toMatch(/^https:\/\/[!-~]+$/);
      expect(new URL(saved.url)).toMatchObject({ username: "", password: "", hash: "" });
      expect(checkUrl(` ${saved.url}\r\n`, [])).toEqual(saved);
    },
  );
});

test("Retry-After means the same as seconds and as a date, within a second and an hour", () => {
  const now = Date.UTC(2027, 0, 3);
  check(fc.oneof(fc.nat(4000), fc.nat()), (seconds) => {
    const clamped = Math.min(Math.max(seconds, 1), 3600);
    expect(retryAfterSeconds(`${seconds}`, now)).toBe(clamped);
    expect(retryAfterSeconds(new Date(now + seconds * 1000).toUTCString(), now)).toBe(clamped);
  });
  const piece = fc.constantFrom("Sun, ", "03 Jan 2027", " 00:01:30 ", "GMT", "9".repeat(400), ..."-+.e19 ");
  check(fc.string({ unit: piece }), (text) => {
    const seconds = retryAfterSeconds(text, now) ?? 1;
    expect(Number.isInteger(seconds) && seconds >= 1 && seconds <= 3600).toBe(true);
  });
});
