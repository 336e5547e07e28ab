import { pauseEndpoint } from "../lib/endpoints/pause.ts";
import { saveEventType } from "../lib/event-types/save.ts";
import { callAction } from "./support/actions.ts";
import { expect, test } from "./support/test.ts";

function formOf(fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return form;
}

/** One waiting delivery of `acme`, and the calls on it that each role is the first to be allowed. */
async function prepare(hookwell) {
  const { ref } = await hookwell.addReceiver({ tenantId: "acme" });
  await hookwell.call(pauseEndpoint, ref);
  const event = await hookwell.publish({ tenantId: "acme" });
  await hookwell.settle();
  await hookwell.stopWorker();
  const [{ id }] = await hookwell.sql`select webhooks.public_id('dlv', id) as id from webhooks.delivery`;
  const manage = [
    ...["send-now", "cancel", "replay"].map((action) => ["changeDeliveryAction", action, id]),
    ["reviewBulkAction", "replay", "acme", {}],
    ["startBulkAction", "cancel", "acme", {}],
    ["replayEventAction", event.id],
    ["publishEventAction", formOf({ tenantId: "acme", type: "order.created" }), new Blob(["{}"])],
  ];
  const admin = [
    ["startBulkAction", "delete", "acme", {}],
    ["eraseEventAction", event.id],
    ["changeDeliveryAction", "delete", id],
  ];
  const sourceId = `src_${"0".repeat(32)}`;
  const instanceAdmin = [
    ["saveEventTypeAction", { name: "order.created", schema: "", example: "" }],
    ["removeEventTypeAction", "order.created"],
    ["createSourceAction", "inbound", { name: "shop", scheme: "token", secret: "long-enough" }],
    ["updateSourceAction", sourceId, { published: true }],
    ["rotateSourceSecretAction", sourceId, formOf({ secret: "long-enough" })],
    ["repairSourceAction", sourceId],
    ["removeSourceAction", sourceId],
    ["addUserAction", formOf({ email: "new@example.com", role: "admin", password: "long enough now" })],
  ];
  return { event, id, manage, admin, instanceAdmin };
}

async function expectAll(page, calls, status) {
  for (const call of calls) {
    const result = await callAction(page, ...call);
    expect(result.ok ? 200 : result.status, `${call[0]} ${call[1]}`).toBe(status);
  }
}

const changes = (hookwell) =>
  hookwell.sql`select action from webhooks.audit_entry where actor like 'user:%' and action not like 'user.sign%'`;

test("nobody who is signed out, or of another tenant, reads or changes anything", async ({
  page,
  hookwell,
  signIn,
}) => {
  const { event, id, manage, admin, instanceAdmin } = await prepare(hookwell);
  await expectAll(page, [...manage, ...admin, ...instanceAdmin], 401);
  expect((await page.request.get("/deliveries/export")).status()).toBe(401);

  await signIn(await hookwell.addUser({ role: "admin", tenantId: "globex" }));
  await expectAll(page, [...manage, ...admin], 404);
  await expectAll(page, instanceAdmin, 403);
  expect(await (await page.request.get("/deliveries/export")).text()).not.toContain(id);
  expect((await page.request.get("/deliveries/export?tenant=acme")).status()).toBe(404);
  expect((await page.goto(`/events/${event.id}`)).status()).toBe(404);
  await page.goto(`/deliveries?delivery=${id}`);
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("delivery");
  await expect(page.locator("body")).not.toContainText("order.created");
  expect(await changes(hookwell)).toHaveLength(0);
});

test("the view role reads, is offered no control, and is refused every action", async ({ page, hookwell, signIn }) => {
  const { event, id, manage, admin, instanceAdmin } = await prepare(hookwell);
  await signIn(await hookwell.addUser({ role: "view" }));
  const controls = page
    .locator("button, input, a")
    .filter({ hasText: /Act on|Send now|Replay|Cancel|Delete|Erase|Publish/ });
  for (const path of [`/deliveries?delivery=${id}`, "/events", `/events/${event.id}`]) {
    await page.goto(path);
    await expect(page.getByText("order.created").last()).toBeVisible();
    if (path.includes(id)) await expect(page.getByRole("dialog")).toBeVisible();
    await expect(controls.or(page.getByLabel(/^(Select|Actions for) /))).toHaveCount(0);
  }
  for (const path of ["/events/new", "/settings/sources", "/settings/event-types/type"]) {
    await page.goto(path);
    await expect(page).toHaveURL("/no-access");
  }
  await hookwell.call(saveEventType, { name: "order.created", personalData: true });
  await page.goto(`/events/${event.id}`);
  await expect(page.getByText("The data is hidden from you")).toBeVisible();
  await expectAll(page, [...manage, ...admin, ...instanceAdmin], 403);
  expect(await changes(hookwell)).toHaveLength(0);
});

test("the manage role sends and cancels, and only an admin deletes", async ({ page, hookwell, signIn }) => {
  const { id, manage, admin, instanceAdmin } = await prepare(hookwell);
  await signIn(await hookwell.addUser({ role: "manage", tenantId: "acme" }));
  await page.goto("/deliveries");
  await page.getByRole("button", { name: `Actions for ${id}` }).click();
  await expect(page.getByRole("menuitem")).toHaveText(["Send now", "Cancel delivery"]);
  await expectAll(page, manage, 200);
  await expectAll(page, [...admin, ...instanceAdmin], 403);

  await signIn(await hookwell.addUser({ role: "admin", tenantId: "acme" }));
  await expectAll(page, admin, 200);
  expect(await hookwell.sql`select from webhooks.delivery`).toHaveLength(0);
});
