// No worker runs and no name is looked up, so a generated URL is never more than text. For a longer run:
// REQUESTS_PER_ROUTE=500 SEED=2 npx vitest run lib/api/generated
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { serveApi } from "../testing/api.ts";
import { valuesFor } from "../testing/arbitraries.ts";
import { dumped, restoreAndMigrate, versions } from "../testing/dump.ts";

vi.mock("../egress/resolver.ts", async (original) => ({ ...(await original()), systemResolver: async () => [] }));

const sampling = { numRuns: Number(process.env.REQUESTS_PER_ROUTE ?? 25), seed: Number(process.env.SEED ?? 8) };

async function knownValues(sql) {
  const ids = async (prefix, table, condition = sql`true`) =>
    (
      await sql`select webhooks.public_id(${prefix}, id) from webhooks.${sql(table)} where ${condition} order by id`.values()
    ).flat();
  const ofTenant = sql`tenant_id = 'acme'`;
  const positions = [
    "0",
    "999999999",
    "\0",
    "a",
    ...["evt", "dlv", "ep", "aud"].map((prefix) => `${prefix}_${"f".repeat(32)}`),
  ];
  return {
    tenantId: ["acme"],
    tenant: ["acme"],
    // Pulling from a pull endpoint would wait.
    endpointId: await ids("ep", "endpoint", sql`kind = 'http'`),
    secretId: await ids("sec", "endpoint_secret"),
    subscriptionId: await ids("sub", "subscription"),
    eventId: await ids("evt", "event", ofTenant),
    deliveryId: await ids("dlv", "delivery"),
    operationId: await ids("bulk", "bulk_operation"),
    sourceId: await ids("src", "source"),
    keyId: await ids("key", "api_key"),
    userId: await ids("usr", "console_user"),
    cursor: [...positions, `${"9".repeat(16)} dlv_${"0".repeat(32)} 1`].map((text) =>
      Buffer.from(text).toString("base64url"),
    ),
    url: [
      "https://a.invalid/",
      "https://b.invalid/?a='",
      `https://c.invalid/${"é".repeat(300)}`,
      "amqp://a:%00@d.invalid",
    ],
    email: ["a@example.com", dumped.email],
    secret: [dumped.secret],
    password: [dumped.password],
    table: ["orders", "pg_class", "webhooks.event", '"', "a.b.c.d"],
    columns: [["id"], ["note", "note"], []],
    eventTypes: [["*"], ["order.*", "orders.inserted"]],
    schema: [
      {},
      true,
      { type: "object", properties: { a: false } },
      { items: true },
      { $ref: "#/none" },
      { pattern: "(" },
    ],
  };
}

function requestsFor(method, path, { parameters = [], requestBody }, known) {
  const fieldsIn = (place) => {
    const own = parameters.filter((parameter) => parameter.in === place);
    const properties = Object.fromEntries(own.map(({ name, schema }) => [name, schema]));
    const required = own.filter((parameter) => parameter.required).map(({ name }) => name);
    const isWhole = (fields) => fields?.constructor === Object || (fields && !Object.getPrototypeOf(fields));
    return valuesFor({ type: "object", properties, required }, known).filter(isWhole);
  };
  const encode = (value) =>
    encodeURIComponent((typeof value === "string" ? value : `${JSON.stringify(value)}`).toWellFormed());
  const schema = requestBody && (requestBody.content["application/json"]?.schema ?? {});
  return fc
    .tuple(fieldsIn("path"), fieldsIn("query"), schema ? valuesFor(schema, known) : fc.constant())
    .map(([inPath, query, body]) => {
      // An empty segment, or one of dots, would make it a request to another route.
      const filled = path.replace(/\{(\w+)\}/g, (_, name) => encode(inPath[name]).replace(/^\.*$/, "-"));
      const pairs = Object.entries(query).flatMap(([name, value]) =>
        [value].flat().map((item) => `${encode(name)}=${encode(item)}`),
      );
      return { line: `${method.toUpperCase()} ${filled}?${pairs.join("&")}`, body: JSON.stringify(body) };
    });
}

test("requests made from the OpenAPI document get no 500, and replies that fit it", {
  timeout: 60_000 + sampling.numRuns * 4000,
}, async () => {
  const { runtime, sql } = await restoreAndMigrate(versions.at(-1));
  await sql`delete from webhooks.worker`;
  const send = await serveApi(runtime);
  const { paths, components } = (await send("GET /openapi.json")).body;
  const ajv = formats(new Ajv2020({ strict: false }));
  const problem = ajv.compile({ $ref: "#/components/schemas/Problem", components });
  const known = await knownValues(sql);

  // Deleting goes last, and the tenant last of all, so that the other requests find something to act on.
  const rank = ({ method, path }) => (method !== "delete" ? 0 : path === "/tenants/{tenantId}" ? 2 : 1);
  const routes = Object.entries(paths)
    .flatMap(([path, methods]) => Object.entries(methods).map(([method, route]) => ({ method, path, ...route })))
    .sort((a, b) => rank(a) - rank(b));
  const faults = new Map();
  const succeeded = new Set();

  for (const route of routes) {
    const validators = new Map(
      Object.entries(route.responses).map(([status, { content }]) => [
        Number(status),
        ajv.compile({ ...content?.["application/json"]?.schema, components }),
      ]),
    );
    for (const { line, body } of fc.sample(requestsFor(route.method, route.path, route, known), sampling)) {
      const reply = await send(line, { body, key: route.operationId === "source.receive" ? dumped.token : undefined });
      const fits = validators.get(reply.status) ?? problem;
      if (reply.status < 300) succeeded.add(route.operationId);
      if (reply.status < 500 && fits(reply.body)) continue;
      faults.set(route.operationId, `${line} ${body} got ${reply.status}: ${ajv.errorsText(fits.errors)}`);
    }
  }

  expect([...faults.values()]).toEqual([]);
  // Or the requests would only be testing the refusals.
  expect(succeeded.size / routes.length).toBeGreaterThan(0.85);
});
