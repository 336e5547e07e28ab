import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { createAuthority } from "../lib/testing/certificates.ts";
import { pgDump } from "../lib/testing/dump.ts";
import { eventually } from "../lib/testing/instance.ts";
import { startReceiver } from "../lib/testing/receiver.ts";
import { untilStatuses } from "../lib/testing/traffic.ts";
import { startRoles } from "./support/roles.ts";

const canary = () => randomBytes(18).toString("hex");
const tenant = "/tenants/default";

test("no secret shows in a log, reply, metric, trace, audit row or dump, whether things go well or not", async () => {
  const { ca, issue } = createAuthority();
  const client = issue("client.example.com");
  const secrets = {
    endpoint: randomBytes(33).toString("base64"),
    clientKey: client.key.split("\n")[2],
    ...Object.fromEntries(
      ["header", "legacy", "inbound", "broker", "password", "adminKey", "query"].map((name) => [name, canary()]),
    ),
  };
  const collector = await startReceiver(() => 200);
  const hookwell = await startRoles({
    WEBHOOKS_LOG_LEVEL: "debug",
    WEBHOOKS_ADMIN_API_KEY: secrets.adminKey,
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
  });
  const { env, origin, roles, sql } = hookwell;

  const replies = [];
  async function send(status, line, body?, key = secrets.adminKey) {
    const [method, path] = line.split(" ");
    const response = await fetch(`${origin}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${key}` },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    replies.push(text, ...response.headers.values());
    expect(response.status, `${line} ${text}`).toBe(status);
    return /^{/.test(text) && JSON.parse(text);
  }

  const created = await send(201, "POST /api-keys", { name: "CI", role: "admin" });
  secrets.apiKey = created.key;
  // The one reply that is meant to show it.
  replies.length = 0;
  await send(401, "GET /tenants", undefined, `${secrets.apiKey}x`);

  // The receiver quotes all that it was sent and all that it knows, as a framework's error page does.
  const receiver = await startReceiver(({ path, headers }, response) => {
    const known = [headers, `whsec_${secrets.endpoint}`, secrets.endpoint, secrets.legacy];
    response.writeHead(Number(path.slice(1, 4)), { "x-echo": headers.authorization }).end(JSON.stringify(known));
  });
  const settings = {
    internalAllowlist: ["127.0.0.1"],
    eventTypes: ["*"],
    retrySchedule: [0],
    secret: `whsec_${secrets.endpoint}`,
    headers: { Authorization: `Bearer ${secrets.header}` },
    legacySignature: { scheme: "github", secret: secrets.legacy },
    tls: { ca, ...client },
  };
  const bases = [`${receiver.url}/200`, `${receiver.url}/500`, receiver.url.replace("http", "https")];
  const urls = bases.map((base) => `${base}?token=${secrets.query}`);
  const endpoints = [];
  for (const url of urls) {
    const { id } = await send(201, `POST ${tenant}/endpoints`, { ...settings, url }, secrets.apiKey);
    endpoints.push(`${tenant}/endpoints/${id}`);
  }
  const valid = { ...settings, url: urls[0] };
  await send(409, `POST ${tenant}/endpoints`, valid);
  await send(400, `POST ${tenant}/endpoints`, `${JSON.stringify(valid).slice(0, -1)},"secret":${secrets.header}}`);
  for (const mistake of [
    { secret: `${settings.secret}!` },
    { headers: { [`Authorization: ${secrets.header}`]: "" } },
    { headers: { Authorization: `${secrets.header}\n${secrets.header}` } },
    { legacySignature: { scheme: secrets.legacy, secret: secrets.legacy } },
    { tls: { cert: client.key, key: client.key } },
    { url: urls[0].replace("//", `//user:${secrets.password}@`) },
  ]) {
    await send(422, `POST ${tenant}/endpoints`, { ...valid, ...mistake });
  }

  const inbound = await send(201, "POST /sources", {
    kind: "inbound",
    name: "shop",
    scheme: "token",
    secret: secrets.inbound,
  });
  await send(202, `POST /inbound/${inbound.id}`, {}, secrets.inbound);
  await send(401, `POST /inbound/${inbound.id}?token=${secrets.inbound}`, {}, `${secrets.inbound}x`);
  await send(200, `POST /sources/${inbound.id}/rotate-secret`, { secret: `${secrets.inbound}2` });
  await send(422, "POST /sources", {
    kind: "inbound",
    name: "other",
    scheme: "standard",
    secret: `${secrets.inbound}!`,
  });
  const broker = {
    kind: "rabbitmq",
    name: "bus",
    exchange: "events",
    url: receiver.url.replace("http://", `amqp://user:${secrets.broker}@`),
  };
  const { id: brokerId } = await send(201, "POST /sources", broker);
  await send(422, "POST /sources", { ...broker, url: broker.url.replace("user:", "user:/") });

  const user = { email: "a@example.com", role: "view", password: secrets.password };
  await send(201, "POST /users", user);
  await send(409, "POST /users", user);
  for (const password of [secrets.password, `${secrets.password}x`])
    replies.push(await signIn(origin, user.email, password));
  expect(await sql`select from webhooks.audit_entry where action = 'user.sign_in'`).toHaveLength(1);

  await send(202, `POST ${tenant}/events`, { type: "order.created", data: {} });
  await untilStatuses(hookwell, { delivered: 1, dead_letter: 2 });
  for (const endpoint of endpoints) await send(200, `POST ${endpoint}/test`);
  await send(200, `PATCH ${endpoints[0]}`, { url: `${urls[0]}&moved`, headers: settings.headers });
  await eventually(async () => expect((await send(200, `GET /sources/${brokerId}`)).state.status).toBe("broken"));
  // A fault of the database's, whose error quotes the row.
  await sql`alter table webhooks.endpoint add check (name <> 'refused')`;
  await send(500, `POST ${tenant}/endpoints`, { ...valid, url: `${urls[0]}&refused`, name: "refused" });

  const lists = ["endpoints", "events", "deliveries", "attempts"].map((list) => `${tenant}/${list}`);
  const others = ["/sources", `/sources/${inbound.id}/activity`, "/users", "/api-keys", "/stats/attention"];
  for (const path of [...lists, ...others, `${endpoints[0]}/secrets`]) await send(200, `GET ${path}`);
  const metrics = [`${origin}/api/v1`, `http://127.0.0.1:${env.WEBHOOKS_WORKER_PORT}`].map(async (base) =>
    (await fetch(`${base}/metrics`, { headers: { authorization: `Bearer ${secrets.adminKey}` } })).text(),
  );
  const places = { replies: replies.join(), metrics: (await Promise.all(metrics)).join() };
  for (const { child } of roles) child.kill("SIGTERM");
  Object.assign(places, {
    logs: JSON.stringify(await Promise.all(roles.map(({ finished }) => finished))),
    traces: collector.requests.map(({ body }) => body).join(),
    audit: JSON.stringify(await sql`select * from webhooks.audit_entry`),
    dump: await pgDump(env.DATABASE_URL),
  });

  expect(places.logs).toMatch(/An attempt failed/);
  expect(places.metrics).toMatch(/webhook_delivery_attempts_total\{/);
  expect(places.traces).toMatch(/webhook attempt/);
  const found = Object.entries(places).flatMap(([place, text]) =>
    Object.entries(secrets).flatMap(([name, secret]) => (text.includes(secret) ? [`${name} in ${place}`] : [])),
  );
  // An endpoint and its attempts show their URL, so a token belongs in `headers`.
  expect(found).toEqual(["query in replies", "query in dump"]);
});

async function signIn(origin, email, password) {
  const form = await fetch(`${origin}/api/auth/csrf`);
  const cookie = form.headers
    .getSetCookie()
    .map((line) => line.split(";")[0])
    .join("; ");
  const body = new URLSearchParams({ ...(await form.json()), email, password });
  const reply = await fetch(`${origin}/api/auth/callback/credentials`, {
    method: "POST",
    redirect: "manual",
    headers: { cookie },
    body,
  });
  return JSON.stringify([...reply.headers, await reply.text()]);
}
