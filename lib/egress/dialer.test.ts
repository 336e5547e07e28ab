import { createServer as createHttpsServer } from "node:https";
import { connect, Socket } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { createAuthority } from "../testing/certificates.ts";
import { startReceiver } from "../testing/receiver.ts";
import { listen, startSender } from "../testing/sender.ts";

const errorOf = (code) => Object.assign(new Error(), { code });
const failing = (code) => vi.fn(() => new Socket().destroy(errorOf(code)));
const hanging = () => new Promise(() => {});

test.each([
  ["https://a.test", ["10.0.0.1"], []],
  ["https://a.test", ["8.8.8.8", "::ffff:127.0.0.1"], []],
  ["https://a.test", ["169.254.169.254"], ["a.test", "0.0.0.0/0"]],
  ["https://[fd12::1]", ["8.8.8.8"], ["10.0.0.0/8"]],
  ["http://a.test", ["8.8.8.8"], ["10.0.0.0/8"]],
])("%s at %j is refused with the allowlist %j", async (url, answers, allowlist) => {
  const connector = failing("ECONNREFUSED");
  const { post } = startSender({ resolver: async () => answers, connector });
  expect(await post(url, { allowlist })).toMatchObject({ errorCode: "address_refused", address: null });
  expect(connector).not.toHaveBeenCalled();
});

test("each connection resolves once, and goes to the answer that was checked", async () => {
  const resolver = vi.fn().mockResolvedValueOnce(["8.8.8.8"]).mockResolvedValue(["10.0.0.1"]);
  const connector = failing("ECONNREFUSED");
  const { post } = startSender({ resolver, connector });
  expect((await post("https://a.test")).errorCode).toBe("connection_refused");
  expect((await post("https://a.test")).errorCode).toBe("address_refused");
  expect(connector.mock.calls).toEqual([["8.8.8.8", 443]]);
});

test.each([
  [() => Promise.reject(errorOf("ENOTFOUND")), "dns_not_found"],
  [() => Promise.reject(errorOf("ECONNREFUSED")), "dns_failed"],
  [async () => ["8.8.8.8"], "host_unreachable"],
])("failure %# has its own code", async (resolver, errorCode) => {
  const { post } = startSender({ resolver, connector: failing("ENETUNREACH") });
  expect(await post("https://a.test")).toMatchObject({ errorCode });
});

test.each([
  [hanging, "dns_failed"],
  [async () => ["8.8.8.8"], "connect_timeout"],
])("connecting gets five seconds (%#)", async (resolver, errorCode) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const exchange = startSender({ resolver, connector: () => new Socket() }).post("https://a.test");
  await vi.advanceTimersByTimeAsync(5000);
  expect(await exchange).toMatchObject({ errorCode });
});

test("neither a dead address nor fifty hanging lookups stop a delivery", async () => {
  const { server } = await startReceiver();
  const { port } = server.address();
  const dead = new Socket();
  const { post } = startSender({
    resolver: async (name) => (name === "live.test" ? ["10.0.0.1", "127.0.0.1"] : hanging()),
    connector: (address) => (address === "127.0.0.1" ? connect(port, "127.0.0.1") : dead),
  });
  for (let n = 0; n < 50; n++) post(`https://hanging-${n}.test`);
  const exchange = await post(`http://live.test:${port}`, { allowlist: ["live.test"] });
  expect(exchange).toMatchObject({ errorCode: null, address: "127.0.0.1" });
  expect(dead.destroyed).toBe(true);
});

async function startSecure(options) {
  const server = createHttpsServer(options, ({ socket }, response) =>
    response.end(`${socket.servername} ${socket.isSessionReused() ? "resumed" : "new"}`),
  );
  return `https://a.test:${await listen(server)}`;
}

test("a private CA and a TLS session serve only the endpoint that has them", async () => {
  const { ca, issue } = createAuthority();
  const url = await startSecure(issue("a.test"));
  const { post } = startSender();
  const tls = { ca: ca.replaceAll("\n", "\r\n") };
  expect(await post(url, { tls })).toMatchObject({ errorCode: null, responseExcerpt: "a.test new" });
  expect(await post(url, { tls, freshConnection: true })).toMatchObject({ responseExcerpt: "a.test resumed" });
  expect(await post(url)).toMatchObject({ errorCode: "tls_certificate_untrusted", address: "127.0.0.1" });
});

test("TLS failures have their own codes", async () => {
  const { ca, issue } = createAuthority();
  const { post } = startSender();
  const codeOf = async (server, client) =>
    (await post(await startSecure(server), { tls: { ca, ...client } })).errorCode;
  const mutual = { ...issue("a.test"), ca, requestCert: true };
  const obsolete = { ...issue("a.test"), minVersion: "TLSv1", maxVersion: "TLSv1.1", ciphers: "DEFAULT@SECLEVEL=0" };
  expect(await codeOf(issue("b.test"))).toBe("tls_hostname_mismatch");
  expect(await codeOf(issue("a.test", 0))).toBe("tls_certificate_expired");
  expect(await codeOf(obsolete)).toBe("tls_handshake_failed");
  expect(await codeOf(mutual, issue("client"))).toBeNull();
  expect(await codeOf(mutual)).toBe("tls_client_certificate");
  expect(await codeOf(mutual, { cert: "x", key: "y" })).toBe("tls_client_certificate");
});
