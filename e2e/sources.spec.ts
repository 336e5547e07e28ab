import { freePort } from "../lib/cluster/free-port.ts";
import { getEventType } from "../lib/event-types/read.ts";
import { updateSource } from "../lib/sources/save.ts";
import { chooseFromMenu, confirm } from "./support/actions.ts";
import { expect, test } from "./support/test.ts";

test.beforeEach(({ signIn }) => signIn());

test("a seen type is registered, and a change that is not additive is warned of", async ({
  page,
  hookwell,
  signIn,
  checkScreen,
}) => {
  for (const type of ["order.created", "process.invoice_run.completed"]) await hookwell.publish({ type });
  await page.goto("/settings/event-types");
  await page.getByRole("link", { name: "order.created" }).click();
  await page.getByLabel("Description").fill("A customer placed an order.\nIt is not paid yet.");
  await page.getByLabel("Version").fill("2");
  await page.getByRole("textbox", { name: "Schema" }).fill('{"properties": {"id": {"type": "integer"}}}');
  await page.getByLabel("Example").fill('{"id": "x"}');
  await page.getByRole("checkbox", { name: "Holds personal data" }).check();
  await page.getByRole("button", { name: "Register type" }).click();
  await expect(page.getByLabel("Example")).toHaveAccessibleDescription("Must be integer.");
  await page.getByLabel("Example").fill('{"id": 9007199254740993}');
  await expect(page.getByLabel("Example")).toHaveAttribute("aria-invalid", "false");
  await page.getByRole("button", { name: "Register type" }).click();
  await expect(page.getByRole("row", { name: "order.created" })).toContainText("RegisteredSchemaPersonal data2");
  await expect(page.getByRole("row", { name: "invoice_run" })).toContainText("SeenInternal");
  await checkScreen("event-types");

  await page.getByRole("link", { name: "order.created" }).click();
  await expect(page.getByLabel("Example")).toHaveValue('{"id": 9007199254740993}');
  await expect(page.getByLabel("Description")).toHaveValue(/order\.\nIt/);
  await page
    .getByRole("textbox", { name: "Schema" })
    .fill('{"properties": {"id": {"type": "integer"}}, "required": ["id"]}');
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("data.id is now required.")).toBeVisible();
  await checkScreen("event-type");
  const savedSchema = async () => (await hookwell.call(getEventType, { name: "order.created" })).schema.text;
  expect(await savedSchema()).not.toContain("required");
  await page.getByRole("button", { name: "Save anyway" }).click();
  await expect.poll(savedSchema).toContain("required");

  await page.goto("/settings/event-types/type");
  await page.getByLabel("Name").fill("order.created");
  await page.getByRole("button", { name: "Register type" }).click();
  await expect(page.getByLabel("Name")).toHaveAccessibleDescription(/registered already/);
  await page.goto("/settings/event-types/type?name=process.invoice_run.completed");
  await page.getByLabel("Publish to tenants").check();
  await page.getByRole("button", { name: "Register type" }).click();
  await expect(page.getByRole("row", { name: "invoice_run" })).toContainText("Registered—");

  await signIn(await hookwell.addUser({ role: "view" }));
  await page.goto("/settings/event-types/type?name=order.created");
  await expect(page.getByRole("figure", { name: "Example" })).toContainText("9007199254740993");
  await checkScreen("event-type-read-only");
});

test("a table is watched without its credentials, published and repaired", async ({ page, hookwell, checkScreen }) => {
  const createTable = () => hookwell.sql`create table public.orders (id int primary key, status text, api_token text)`;
  await createTable();
  const receiver = await hookwell.addReceiver({ eventTypes: ["*"] });
  await page.goto("/settings/sources/new?kind=table");
  await page.getByLabel("Table", { exact: true }).selectOption("orders");
  await expect(page.getByLabel("Send: api_token")).not.toBeChecked();
  await page.getByLabel("Send: api_token").check();
  await expect(page.getByText("This may send credentials.")).toBeVisible();
  await page.getByRole("button", { name: "Add condition" }).click();
  await page.getByLabel("Event", { exact: true }).fill("paid");
  await page.getByLabel("When this changes").selectOption("status");
  await page.getByLabel("To one of").fill("paid, settled");
  await checkScreen("source-table-new");
  await page.getByLabel("Send: api_token").uncheck();
  await page.getByRole("button", { name: "Add source" }).click();

  await page.getByRole("button", { name: "Change access" }).click();
  await page.getByLabel("Publish to tenants").check();
  await page.getByLabel("Only these tenants").fill(" default, ");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Published to default")).toBeVisible();
  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByLabel("Deletes").uncheck();
  await checkScreen("source-table-edit");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("orders.inserted, orders.updated, orders.paid")).toBeVisible();

  await hookwell.sql`drop table public.orders`;
  await createTable();
  await page.goto(page.url());
  await expect(page.getByRole("heading", { name: "orders Broken" })).toBeVisible();
  await checkScreen("source-table-broken");
  await page.getByRole("button", { name: "Repair" }).click();
  await confirm(page, "Repair source", { review: "will be put back", result: "watching its table again" });
  await hookwell.sql`insert into public.orders values (1, 'new', 'hunter2')`;
  await hookwell.sql`update public.orders set status = 'paid'`;
  const types = () => receiver.requests.map(({ body }) => JSON.parse(body).type).sort();
  await expect.poll(types).toEqual(["orders.inserted", "orders.paid", "orders.updated"]);
  expect(receiver.requests.map(({ body }) => body).join()).not.toContain("hunter2");

  await chooseFromMenu(page, "Actions for orders", "Remove");
  await confirm(page, "Remove source", { review: "no more events", result: "orders was removed." });
  await expect(page.getByText("None yet.")).toBeVisible();
  await hookwell.sql`drop table public.orders`;
});

test("an inbound URL counts its requests and takes a new secret; a broker shows its state", async ({
  page,
  hookwell,
  checkScreen,
}) => {
  await page.goto("/settings/sources/new?kind=inbound");
  await page.getByLabel("Name").fill("shop");
  await page.getByLabel("Scheme").selectOption("token");
  await page.getByLabel("Secret").fill("first-token");
  await checkScreen("source-inbound-new");
  await page.getByRole("button", { name: "Add source" }).click();
  const url = await page.getByText(/\/api\/v1\/inbound\/src_/).innerText();
  async function send(token, id) {
    const headers = { "x-webhook-token": token, "idempotency-key": id, "user-agent": "<script>shop</script>" };
    return (await page.request.post(url, { headers, data: { type: "sale" } })).ok();
  }
  expect([await send("first-token", "a"), await send("first-token", "a")]).toEqual([true, true]);

  await chooseFromMenu(page, "Actions for shop", "Rotate secret");
  await page.getByLabel("New secret").fill("second-token");
  await page.getByLabel("End the old secret now").check();
  await confirm(page, "Rotate secret", { review: "24 hours", result: "The new secret is valid" });
  await expect.poll(() => send("first-token", "a")).toBe(false);
  expect(await send("second-token", "b")).toBe(true);
  await expect(page.getByRole("region", { name: "Last 24 hours" })).toContainText(
    /Accepted2Rejected1Duplicate[1-9].*<script>shop/,
  );
  await checkScreen("source-inbound");

  await hookwell.call(updateSource, { sourceId: url.match(/src_\w+/)[0], published: true, readers: [] });
  await page.goto(page.url());
  await expect(page.getByText("Published to nobody")).toBeVisible();
  await page.getByRole("button", { name: "Change access" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Its events are internal."), "saving as it is opens it to nobody").toBeVisible();

  await hookwell.stopWorker();
  await page.goto("/settings/sources/new?kind=rabbitmq");
  await page.getByLabel("Name").fill("erp");
  await page.getByLabel("Broker URL").fill(`amqp://erp:hunter2@127.0.0.1:${await freePort()}`);
  await page.getByLabel("Exchange", { exact: true }).fill("events");
  await checkScreen("source-rabbitmq-new");
  await page.getByRole("button", { name: "Add source" }).click();
  await expect(page.getByText("Waiting for a worker to take this source.")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("hunter2");
  await page.getByRole("link", { name: "Sources" }).click();
  await expect(page.getByRole("row")).toContainText(["Name", "erpConnecting", "shopWorking"]);
  await checkScreen("sources");
});
