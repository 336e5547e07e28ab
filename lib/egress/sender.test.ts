import { connect, createServer } from "node:net";
import { expect, test, vi } from "vitest";
import { startReceiver } from "../testing/receiver.ts";
import { listen, startSender } from "../testing/sender.ts";

const answering = (status, headers, body) =>
  startReceiver((_, response) => void response.writeHead(status, headers).end(body));

test("a request arrives as given, and its response is recorded", async () => {
  const { url, requests } = await answering(200, { "X-Id": "7", "Set-Cookie": "sid=1" }, "thanks");
  const exchange = await startSender().post(`${url}/a?q='%2f'+b`, { headers: ["webhook-id", "evt_1"] });
  expect(requests).toMatchObject([{ path: "/a?q='%2f'+b", id: "evt_1", body: "{}" }]);
  expect(exchange).toMatchObject({ errorCode: null, httpStatus: 200, address: "127.0.0.1", responseExcerpt: "thanks" });
  expect(exchange.responseHeaders).toMatch(/^x-id: 7\nset-cookie: \[masked\]\n/);
});

test.each([301, 302, 307, 308])("%i is not followed, and shows its Location", async (status) => {
  const { url, requests } = await answering(status, { Link: "x".repeat(4000), Location: "/moved" });
  const { errorCode, responseHeaders } = await startSender().post(url);
  expect([errorCode, responseHeaders.split("\n")[0], requests.length]).toEqual(["redirect", "location: /moved", 1]);
  expect(responseHeaders).toHaveLength(2048);
});

test.each([
  [429, "rate_limited"],
  [503, "http_status"],
])("%i is %s, with its Retry-After", async (status, errorCode) => {
  const { url } = await answering(status, { "Retry-After": "30" });
  expect(await startSender().post(url)).toMatchObject({ errorCode, httpStatus: status, retryAfter: "30" });
});

test.each([
  [Buffer.from([111, 107, 0, 255, 27]), "ok\uFFFD\uFFFD\uFFFD"],
  [`a${"😀".repeat(600)}`, `a${"😀".repeat(511)}`],
  ["", null],
])("excerpt %# is readable and bounded", async (body, responseExcerpt) => {
  const { url } = await answering(200, {}, body);
  expect(await startSender().post(url)).toMatchObject({ errorCode: null, responseExcerpt });
});

test("an echoed secret is masked, even escaped or across the cut", async () => {
  const padding = ".".repeat(2035);
  const { url } = await answering(401, { "X-Echo": "Bearer abc/defg" }, `abc\\/defg${padding}abc/defg`);
  const exchange = await startSender().post(url, { secrets: ["Bearer abc/defg"] });
  expect(exchange.responseExcerpt).toBe(`*********${padding}****`);
  expect(exchange.responseHeaders).toContain("x-echo: ***************\n");
});

test("a body without an end is cut at the cap or the deadline, and the status decides", async () => {
  const { post } = startSender();
  const receiver = await startReceiver((_, response) => void response.write("x".repeat(70_000)));
  expect(await post(receiver.url, { timeoutMs: 600_000 })).toMatchObject({
    errorCode: null,
    responseExcerpt: "x".repeat(2048),
  });
  receiver.respond = (_, response) => void response.write("x");
  await expect
    .poll(() => post(receiver.url, { timeoutMs: 200 }))
    .toMatchObject({ errorCode: null, responseExcerpt: "x" });
  receiver.respond = () => {};
  expect(await post(receiver.url, { timeoutMs: 50 })).toMatchObject({ errorCode: "timeout", httpStatus: null });
});

test("connections are reused, unless a fresh one is asked for", async () => {
  const { post } = startSender();
  const { url, server, requests } = await startReceiver();
  let connections = 0;
  server.on("connection", () => connections++);
  for (let round = 0; round < 5; round++) await Promise.all(Array.from({ length: 10 }, () => post(url)));
  expect([connections, requests.length]).toEqual([10, 50]);
  await post(url, { freshConnection: true });
  expect(connections).toBe(11);
  expect(await post(url, { allowlist: [] })).toMatchObject({ errorCode: "address_refused" });
});

test("idle connections to many origins close by themselves, and each origin still works", async () => {
  const sockets = [];
  const { server } = await answering(200, { "Keep-Alive": "timeout=3" });
  const { port } = server.address();
  const connector = () => sockets[sockets.push(connect(port, "127.0.0.1")) - 1];
  const { post } = startSender({ connector });
  const postToAll = () => Promise.all(Array.from({ length: 50 }, (_, n) => post(`http://origin-${n}.test`)));
  await postToAll();
  await expect.poll(() => sockets.filter(({ closed }) => closed)).toHaveLength(50);
  expect((await postToAll()).map(({ httpStatus }) => httpStatus)).toEqual(Array(50).fill(200));
});

test("a receiver that closes after each answer gets each request once", async () => {
  const { post } = startSender();
  const { url, requests } = await answering(200, { Connection: "close" });
  for (let round = 0; round < 5; round++) expect(await post(url)).toMatchObject({ errorCode: null });
  expect(requests).toHaveLength(5);
});

test("only a reused connection that closes before any response byte is stale, and nothing is re-sent", async () => {
  const { post } = startSender();
  const receiver = await startReceiver();
  const drop = (_, response) => void response.socket.destroy();
  const begin = (_, response) => void response.socket.end("HTTP/1.1 2");
  const codes = [];
  for (const respond of [drop, () => 204, drop, () => 204, begin]) {
    receiver.respond = respond;
    codes.push((await post(receiver.url)).errorCode);
  }
  expect(codes).toEqual(["connection_closed", null, "stale_connection", null, "connection_closed"]);
  expect(receiver.requests).toHaveLength(5);
});

test.each([
  ["SSH-2.0\r\n", "invalid_response"],
  [`HTTP/1.1 200 OK\r\nx: ${"x".repeat(60_000)}\r\n\r\n`, null],
  [`HTTP/1.1 200 OK\r\nx: ${"x".repeat(70_000)}\r\n\r\n`, "invalid_response"],
  ["HTTP/1.0 200\r\nx-empty:\r\n\r\n", null],
  ["HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 500 Oops\r\n\r\nto the end", "http_status"],
  ["HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nshort", null],
])("raw answer %# is classified", async (answer, errorCode) => {
  const port = await listen(createServer((socket) => socket.once("data", () => socket.end(answer))));
  expect(await startSender().post(`http://127.0.0.1:${port}`)).toMatchObject({ errorCode });
});

/** Answers every request with these pieces, each of which is read before the next is written. */
async function answeringInPieces(pieces) {
  let client;
  const server = createServer({ noDelay: true }, (socket) =>
    socket.on("data", async () => {
      for (const piece of pieces) {
        await vi.waitUntil(() => client.bytesRead === socket.bytesWritten, { interval: 1, timeout: 30_000 });
        socket.write(piece);
      }
    }),
  );
  const port = await listen(server);
  const { post } = startSender({ connector: () => (client = connect(port, "127.0.0.1")) });
  return () => post(`http://127.0.0.1:${port}`);
}

const proceed = "HTTP/1.1 100 Continue\r\n\r\n";
const quoting = `HTTP/1.1 200 OK\r\ncontent-length: ${proceed.length}\r\n\r\n`;

test.each([
  [[proceed + quoting + proceed]],
  [[proceed, proceed, quoting, proceed]],
  [[`HTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\nHTTP/1.1 100\r\nvia: a\r\n\r\n${proceed}${quoting}${proceed}`]],
])("a 100 Continue that nobody asked for is passed over (%#)", async (pieces) => {
  const post = await answeringInPieces(pieces);
  for (const exchange of [await post(), await post()]) {
    expect(exchange).toMatchObject({ errorCode: null, httpStatus: 200, responseExcerpt: proceed });
  }
});

test.each([
  "HTTP/1.1 204 No Content\r\ncontent-length: 2\r\n\r\nok",
  "HTTP/1.1 204 No Content\r\ntransfer-encoding: chunked\r\n\r\n0\r\n\r\n",
  "HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\nHTTP/1.1 500 Oops\r\ncontent-length: 0\r\n\r\n",
])("bytes after the end of answer %# do not touch the next request", async (answer) => {
  const post = await answeringInPieces([answer]);
  for (let round = 0; round < 3; round++) expect(await post()).toMatchObject({ errorCode: null });
});

test("a request that is not valid HTTP is not sent", async () => {
  const { post } = startSender();
  const { url, requests } = await startReceiver();
  expect(await post("no url")).toMatchObject({ errorCode: "invalid_request" });
  expect(await post(url, { headers: ["x", "a\r\nb"] })).toMatchObject({ errorCode: "invalid_request" });
  expect(requests).toEqual([]);
});

test("closing interrupts what is in flight, and what comes after", async () => {
  const { post, close } = startSender({ resolver: () => new Promise(() => {}) });
  const { url, requests } = await startReceiver(() => {});
  const inFlight = [post(url), post("https://hanging.test")];
  await expect.poll(() => requests).toHaveLength(1);
  await close();
  for (const exchange of [...inFlight, post(url)]) expect((await exchange).errorCode).toBe("interrupted");
});
