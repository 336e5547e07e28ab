import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createResolver } from "./resolver.ts";

const fail = (code) => Promise.reject(Object.assign(new Error(), { code }));

function setUp(records, resolve6 = () => fail("ENODATA")) {
  const folder = mkdtempSync(join(tmpdir(), "hookwell-dns-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [hostsPath, resolvConfPath] = [join(folder, "hosts"), join(folder, "resolv.conf")];
  writeFileSync(hostsPath, "# 10.0.0.9 billing\r\n10.0.0.1\tBilling billing.corp # old\r\nfd12::1 billing\n");
  writeFileSync(resolvConfPath, "search shop.svc.test svc.test\noptions ndots:5\n");
  const resolve4 = vi.fn(async (name) => records[name]?.() ?? fail("ENOTFOUND"));
  return { resolve4, resolve: createResolver({ dns: { resolve4, resolve6 }, hostsPath, resolvConfPath }) };
}

test("the hosts file and localhost need no name server", async () => {
  const { resolve, resolve4 } = setUp({});
  expect(await resolve("billing")).toEqual(["10.0.0.1", "fd12::1"]);
  expect(await resolve("app.localhost")).toEqual(["127.0.0.1", "::1"]);
  expect(resolve4).not.toHaveBeenCalled();
});

test("search domains complete a short name", async () => {
  const { resolve } = setUp({ "api.shop.svc.test": () => ["10.0.0.2"] });
  expect(await resolve("api")).toEqual(["10.0.0.2"]);
  expect(await resolve("api.shop")).toEqual(["10.0.0.2"]);
  await expect(resolve("absent")).rejects.toMatchObject({ errorCode: "dns_not_found" });
});

test("lookups of one name are shared, and answer both families", async () => {
  const { resolve, resolve4 } = setUp({ "a.test": () => ["192.0.2.1"] }, async () => ["2001:db8::1"]);
  await Promise.all([resolve("a.test"), resolve("a.test")]);
  expect(await resolve("a.test")).toEqual(["192.0.2.1", "2001:db8::1"]);
  expect(resolve4).toHaveBeenCalledOnce();
});

test("silence about IPv6 does not hold up IPv4", async () => {
  const { resolve } = setUp({ "a.test": () => ["192.0.2.1"] }, () => new Promise(() => {}));
  expect(await resolve("a.test")).toEqual(["192.0.2.1"]);
});

test("a failure is not remembered", async () => {
  const records = { "a.test": () => fail("ESERVFAIL") };
  const { resolve } = setUp(records);
  await expect(resolve("a.test")).rejects.toMatchObject({ errorCode: "dns_failed" });
  records["a.test"] = () => ["192.0.2.1"];
  expect(await resolve("a.test")).toEqual(["192.0.2.1"]);
});
