import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { createWebhooks, rawJson } from "../index.ts";
import { createTestInstance, instanceAdmin } from "../testing/instance.ts";

const order = z.object({ id: z.bigint(), placedAt: z.date(), currency: z.string().default("EUR") });

async function setUp() {
  const { env, sql } = await createTestInstance();
  const open = (events) => {
    const webhooks = createWebhooks({ databaseUrl: env.DATABASE_URL, secretKey: env.WEBHOOKS_SECRET_KEY, events });
    onTestFinished(() => webhooks.close());
    return webhooks;
  };
  return { open, sql };
}

test("the map checks the data, and what is sent is the schema's output", async () => {
  const { open, sql } = await setUp();
  const webhooks = open({ "order.created": order });
  await webhooks.registerEvents();
  await webhooks.fire("order.created", { id: 9007199254740993n, placedAt: new Date(0), passwordHash: "x" });

  await expect(webhooks.fire("order.created", { id: 1n })).rejects.toThrow("data.placedAt: Required.");
  await expect(webhooks.fire("order.created", rawJson('{"id": 1}'))).rejects.toThrow("data.placedAt: Required.");
  await expect(webhooks.fire("constructor", {})).rejects.toThrow("type: Is not in the event map.");
  expect(await sql`select data from webhooks.event where tenant_id = 'default'`).toEqual([
    { data: '{"id":9007199254740993,"placedAt":"1970-01-01T00:00:00.000Z","currency":"EUR"}' },
  ]);
});

test("registering fills the catalogue, keeps an admin's edits and warns of a breaking change", async () => {
  const { open } = await setUp();
  const name = "order.created";
  const webhooks = open({ [name]: order.meta({ description: "An order was placed", version: 2 }) });
  const admin = webhooks.as(instanceAdmin);
  await admin.saveEventType({ name, personalData: true });
  expect(await webhooks.registerEvents()).toEqual([{ name, warnings: [] }]);

  const saved = await admin.getEventType({ name });
  expect(saved).toMatchObject({ description: "An order was placed", version: 2, personalData: true });
  expect(JSON.parse(saved.schema.text).properties).toMatchObject({
    id: { type: "integer" },
    placedAt: { type: "string", format: "date-time" },
  });

  const withNoMap = open();
  await expect(withNoMap.fire(name, { id: "1" })).rejects.toMatchObject({ code: "invalid_input" });
  await withNoMap.fire(name, { id: 1, placedAt: new Date(), currency: "EUR", addedLater: true });
  const [{ warnings }] = await open({ [name]: order.omit({ placedAt: true }) }).registerEvents();
  expect(warnings).toContainEqual(expect.stringContaining("placedAt"));
  await expect(open({ [name]: order.meta({ example: {} }) }).registerEvents()).rejects.toThrow(
    /^order\.created: example/,
  );
});
