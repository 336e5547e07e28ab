import { createServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { createAuthority } from "../testing/certificates.ts";
import { startReceiver } from "../testing/receiver.ts";
import { listen, startSender } from "../testing/sender.ts";

/** Whatever it is asked for, it tunnels only to the test's own server. */
async function startProxy(receiverPort, status = 200) {
  const asked = [];
  const server = createServer().on("connect", ({ url, headers }, socket) => {
    asked.push(url);
    if (headers["proxy-authorization"] !== `Basic ${btoa("hookwell:p@ss")}`)
      return socket.end("HTTP/1.1 407 No\r\n\r\n");
    socket.write(`HTTP/1.1 ${status} OK\r\n\r\n`);
    socket.pipe(connect(receiverPort, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  return { asked, proxyUrl: `http://hookwell:p%40ss@proxy.test:${await listen(server)}` };
}

test("the tunnel goes to the checked address, and TLS to the name", async () => {
  const { ca, issue } = createAuthority();
  const port = await listen(
    createHttpsServer(issue("a.test"), (request, response) => response.end(request.headers.host)),
  );
  const { asked, proxyUrl } = await startProxy(port);
  const { post } = startSender({ proxyUrl });
  const url = `https://a.test:${port}`;
  expect(await post(url, { tls: { ca } })).toMatchObject({ errorCode: null, responseExcerpt: `a.test:${port}` });
  expect(await post(url, { tls: { ca }, allowlist: [] })).toMatchObject({ errorCode: "address_refused" });
  expect(asked).toEqual([`127.0.0.1:${port}`]);
});

test("plain HTTP is tunnelled too, and a refusal is the proxy's failure", async () => {
  const { url, server, requests } = await startReceiver();
  const { proxyUrl } = await startProxy(server.address().port);
  const codeThrough = async (proxyUrl) => (await startSender({ proxyUrl }).post(url)).errorCode;
  expect(await codeThrough(proxyUrl)).toBeNull();
  expect(await codeThrough(proxyUrl.replace("p%40ss", "wrong"))).toBe("proxy_failed");
  expect(await codeThrough(proxyUrl.replace("http:", "https:"))).toBe("proxy_failed");
  expect(requests).toHaveLength(1);
  expect(requests[0].headers).not.toHaveProperty("proxy-authorization");
});

test("any 2xx opens the tunnel", async () => {
  const { url, server } = await startReceiver();
  const { proxyUrl } = await startProxy(server.address().port, 204);
  expect(await startSender({ proxyUrl }).post(url)).toMatchObject({ errorCode: null });
});

test("a proxy that is not HTTP stops the start", () => {
  expect(() => startSender({ proxyUrl: "socks5://proxy.test" })).toThrow(/egress proxy must be/);
});
