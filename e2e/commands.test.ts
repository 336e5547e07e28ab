import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { createApi } from "../lib/api/app.ts";
import { deleteEndpoint } from "../lib/endpoints/delete.ts";
import { listEndpoints } from "../lib/endpoints/read.ts";
import { saveEventType } from "../lib/event-types/save.ts";
import { startHookwell } from "../lib/testing/instance.ts";
import { startReceiver } from "../lib/testing/receiver.ts";
import { emit } from "../lib/testing/traffic.ts";
import { emptyFolder, hookwell as spawnCommand } from "./command.ts";

/** A running install, and commands that know only its URL and a key. */
async function remoteInstall() {
  const hookwell = await startHookwell();
  const server = serve({ fetch: createApi(hookwell.runtime).fetch, hostname: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const stopServing = () => server.close().closeAllConnections();
  onTestFinished(stopServing);
  const { port } = server.address();
  const cwd = await emptyFolder();
  const env = { WEBHOOKS_API_URL: `http://127.0.0.1:${port}`, WEBHOOKS_API_KEY: hookwell.env.WEBHOOKS_ADMIN_API_KEY };
  return {
    ...hookwell,
    cwd,
    stopServing,
    serveAgain: () => server.listen(port, "127.0.0.1"),
    run: (args, more) => spawnCommand(args, { cwd, env: { ...env, ...more } }),
    published: async () => (await hookwell.sql`select data from webhooks.event order by id`).map(({ data }) => data),
  };
}

test("send publishes an argument, standard input and a long file, unchanged and in order", async () => {
  const { run, cwd, published } = await remoteInstall();
  expect(await run(["send", "order.created", '{"id":9007199254740993}']).finished).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^evt_\w+\n$/),
  });
  const piped = run(["send", "order.created"]);
  piped.child.stdin.end('{\n  "total": 1.10\n}\n');
  await piped.finished;

  const lines = Array.from({ length: 2500 }, (_, n) => `{"n":${n}}`);
  await writeFile(join(cwd, "orders.jsonl"), lines.join("\r\n"));
  const sendFile = () => run(["send", "order.created", "@orders.jsonl", "--idempotency-key", "import"]).finished;
  expect((await sendFile()).stdout.trim().split("\n")).toHaveLength(2500);
  expect((await sendFile()).stderr).toContain("2500 had been before");

  await writeFile(join(cwd, "broken.jsonl"), `${lines.join("\n")}\n{"n":`);
  expect(await run(["send", "order.created", "@broken.jsonl"]).finished).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Line 2501: Not valid JSON/),
  });
  expect(await published()).toEqual(['{"id":9007199254740993}', '{\n  "total": 1.10\n}', ...lines]);
});

test("send takes the catalogue's example only when asked, never for an empty pipe", async () => {
  const { run, call, published } = await remoteInstall();
  await call(saveEventType, { name: "order.created", example: { id: 42 } });
  const emptyPipe = run(["send", "order.created"]);
  emptyPipe.child.stdin.end();
  expect(await emptyPipe.finished).toMatchObject({ code: 1, stderr: expect.stringContaining("input is empty") });
  expect((await run(["send", "order.created", "--example"]).finished).code).toBe(0);
  expect(await published()).toEqual(['{"id":42}']);
});

test("listen forwards signed events, outlives an outage and its endpoint, and cleans up", async () => {
  const { run, sql, call, stopServing, serveAgain } = await remoteInstall();
  const local = await startReceiver(() => 418);
  const listen = run(["listen", "--forward-to", `${local.url}/hook`, "--events", "order.*"]);
  const [secret] = /whsec_\S+/.exec(await listen.printed("whsec_"));
  await emit(sql, { type: "invoice.paid" });
  const [first] = await emit(sql);
  await listen.printed(`${first}  order.created  418`);
  expect(new Webhook(secret).verify(local.requests[0].body, local.requests[0].headers).id).toBe(first);

  stopServing();
  await once(listen.child.stderr, "data");
  const [second] = await emit(sql);
  serveAgain();
  await listen.printed(second);
  expect(local.requests.map(({ id }) => id)).toEqual([first, second]);

  const endpoints = async () => (await call(listEndpoints)).data;
  await call(deleteEndpoint, { tenantId: "default", endpointId: (await endpoints())[0].id });
  await expect.poll(endpoints).toHaveLength(1);
  listen.pressCtrlC();
  expect((await listen.finished).code).toBe(0);
  expect(await endpoints()).toEqual([]);
});

test("try sends to WEBHOOK_URL, and fails if the receiver does", async () => {
  const { run } = await remoteInstall();
  const receiver = await startReceiver();
  const smoke = (...args) => run(["try", ...args], { WEBHOOK_URL: receiver.url }).finished;
  expect(await smoke("--allow", "127.0.0.1")).toMatchObject({ code: 0, stdout: expect.stringContaining("HTTP 204") });
  receiver.respond = () => 500;
  expect(await smoke("--allow", "127.0.0.1")).toMatchObject({ code: 1, stderr: "The delivery failed: 500.\n" });
  expect((await smoke()).code).toBe(1);
  expect(receiver.requests).toHaveLength(2);
});

test("doctor fails only when a check does", async () => {
  const { run, env } = await remoteInstall();
  expect(await run(["doctor"], env).finished).toMatchObject({ code: 0, stdout: expect.stringMatching(/ok +Backlog/) });
  expect(await run(["doctor"], { ...env, PORT: "0" }).finished).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^fail +Settings +PORT/),
  });
});
