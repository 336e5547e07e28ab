import { expect, test } from "vitest";
import { checkDestination } from "./resolve-check.ts";
import { checkUrl } from "./url.ts";

test.each([
  [" HTTPS://Example.test:443\r\n", "https://example.test/"],
  ["https://my_app.bücher.test./a b#top", "https://my_app.xn--bcher-kva.test/a%20b"],
  ["https://example.test?b=%2f+'x'&a[]=1&&c=é d", "https://example.test/?b=%2f+'x'&a[]=1&&c=%C3%A9%20d"],
  ["http://localhost:4000/hook", "http://localhost:4000/hook", ["127.0.0.1"]],
  ["http://billing/hook", "http://billing/hook", ["billing"]],
  ["https://example.test.:8443", "https://example.test:8443/"],
  ["https://[::ffff:10.0.0.1]/", "https://[::ffff:a00:1]/", ["10.0.0.0/8"]],
])("%j is saved as %s", (text, url, allowlist = []) => {
  expect(checkUrl(text, allowlist)).toEqual({ url });
  expect(checkUrl(url, allowlist)).toEqual({ url });
});

test.each([
  ["example.test/hook", /start with https/],
  ["https://user:hunter2@example.test", /^(?!.*hunter2).*`headers`/],
  ["https://example.test/a\nb", /line break/],
  ["https://example.test:99999", /host or port/],
  ["https://a..test", /host or port/],
  ["https://éxn--.test..", /host or port/],
  [`https://example.test/${"é".repeat(400)}`, /2048/],
  ["http://example.test", /Use https/],
  ["http://8.8.8.8", /Use https/, ["10.0.0.0/8"]],
  ["https://0x7f.1", /loopback/],
  ["https://2130706433", /loopback/],
  ["https://app.localhost.", /loopback/],
  ["https://169.254.169.254", /never/, ["0.0.0.0/0"]],
])("refusal %# names its cause", (text, cause, allowlist = []) => {
  expect(checkUrl(text, allowlist).error).toMatch(cause);
});

test("on save a name is judged by what it resolves to, if it does", async () => {
  const check = (resolver, allowlist = []) => checkDestination("https://example.test/", allowlist, resolver);
  expect(await check(async () => ["8.8.8.8", "10.0.0.1"])).toMatch(/^(?!.*10\.0).*private/);
  expect(await check(async () => ["10.0.0.1"], ["example.test"])).toBeNull();
  expect(await check(async () => ["8.8.8.8"])).toBeNull();
  expect(await check(() => Promise.reject(new Error()))).toBeNull();
  expect(await check(() => new Promise(() => {}))).toBeNull();
});
