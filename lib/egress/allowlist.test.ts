import { expect, test } from "vitest";
import { listsName, parseAllowlistEntry } from "./allowlist.ts";

test.each([
  [" 10.1.2.3/8\n", "10.0.0.0/8"],
  ["FD12:0::7/64", "fd12::/64"],
  ["[::1]", "::1"],
  ["::ffff:10.0.0.1", "10.0.0.1"],
  ["Billing_API.", "billing_api"],
  ["*.Svc.cluster.local", ".svc.cluster.local"],
  [".bücher.test", ".xn--bcher-kva.test"],
])("%j is saved as %s", (text, entry) => expect(parseAllowlistEntry(text)).toEqual({ entry }));

test.each([
  "",
  "*",
  ".",
  "10.1",
  "10.0.0.0/33",
  "http://host",
  "host:80",
  "host/path",
  "a..b",
  "a b",
  "169.254.169.254",
])("%j is refused", (text) => expect(parseAllowlistEntry(text)).toEqual({ error: expect.any(String) }));

test("a suffix matches whole labels below it", () => {
  const hosts = ["a.b.corp.test", "corp.test", "notcorp.test", "a.corp.test.other"];
  expect(hosts.filter((host) => listsName([".corp.test"], host))).toEqual(["a.b.corp.test"]);
});
