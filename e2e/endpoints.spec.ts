import { Webhook } from "standardwebhooks";
import { deleteEndpoint } from "../lib/endpoints/delete.ts";
import { getEndpoint } from "../lib/endpoints/read.ts";
import { createSubscription } from "../lib/subscriptions/create.ts";
import { chooseAction, confirm } from "./support/actions.ts";
import { expect, test } from "./support/test.ts";

test.beforeEach(({ signIn }) => signIn());

const pathOf = ({ endpoint }, tab = "") => `/endpoints/${endpoint.id}?tenant=${endpoint.tenantId}&tab=${tab}`;
const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);

test("a new endpoint gets a test event that its secret verifies", async ({ page, hookwell, checkScreen }) => {
  const receiver = await hookwell.addReceiver();
  await hookwell.call(deleteEndpoint, receiver.ref);
  await hookwell.addTenant("acme");
  await hookwell.publish({ tenantId: "acme", type: "parcel.shipped" });
  await hookwell.settle();
  await page.goto("/endpoints/new");
  await page.getByLabel("Tenant", { exact: true }).fill("acme");
  await expect(page.getByRole("checkbox", { name: "parcel.shipped" })).toBeVisible();
  await page.getByLabel("Tenant", { exact: true }).fill("default");
  await expect(page.getByRole("checkbox", { name: "parcel.shipped" })).toHaveCount(0);
  await page.getByRole("textbox", { name: "URL" }).fill(` ${receiver.url}/orders `);
  await page.getByLabel("Name", { exact: true }).fill("<script>Orders</script>");
  await page.getByRole("button", { name: "Create endpoint" }).click();
  await expect(page.getByRole("textbox", { name: "URL" })).toHaveAttribute("aria-invalid", "true");
  await checkScreen("endpoint-new");

  await page.getByLabel("Internal allowlist").fill("127.0.0.1");
  await page.getByRole("button", { name: "Create endpoint" }).click();
  const secret = await page.getByText(/^whsec_\S+$/).innerText();
  await page.getByRole("link", { name: "Go to the endpoint" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<script>Orders</script>");

  await page.getByRole("button", { name: "Send test event" }).click();
  await page.getByLabel("Data").fill('{"id":9007199254740993}');
  await confirm(page, "Send test event", { result: "The endpoint answered 204." });
  expect(verify(secret, receiver.requests[0]).type).toBe("webhooks.test");
  expect(receiver.requests[0].body).toContain('"data":{"id":9007199254740993}');
});

test("the list and the page say what is wrong", async ({ page, hookwell, checkScreen }) => {
  await hookwell.addReceiver({ name: "Billing", eventTypes: ["order.*", "invoice.paid"] });
  await hookwell.addReceiver({ tenantId: "acme" });
  const gone = await hookwell.addReceiver({ name: "Old CRM", respond: () => 410 });
  await hookwell.publish();
  await hookwell.settle();

  const scripts = [];
  page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.text()));
  const hasChartCode = async () => (await Promise.all(scripts)).some((code) => code.includes("recharts"));

  await page.goto("/endpoints");
  await expect(page.getByRole("row", { name: "Billing" })).toContainText(/Healthy.*100%/);
  await expect(page.getByRole("row", { name: "Old CRM" })).toContainText(/Disabled.*0%/);
  await checkScreen("endpoints");
  await page.getByLabel("Status").selectOption("disabled");
  await expect(page.getByRole("row")).toHaveCount(2);
  expect(await hasChartCode()).toBe(false);
  await page.getByRole("link", { name: "Old CRM" }).click();
  await expect.poll(hasChartCode).toBe(true);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("410 Gone");
  await expect(page.getByRole("row", { name: "order.created" })).toContainText("HTTP 410 · waiting");
  await checkScreen("endpoint");

  gone.respond = () => 204;
  await page.getByRole("button", { name: "Resume" }).click();
  await confirm(page, "Resume", { result: "Old CRM is active." });
  await expect(page.getByRole("main").getByRole("alert")).toHaveCount(0);
});

test("an endpoint is paused, resumed, backfilled and deleted", async ({ page, hookwell }) => {
  const receiver = await hookwell.addReceiver({ name: "Shop", eventTypes: ["order.*"] });
  await page.goto(pathOf(receiver, "subscriptions"));
  await chooseAction(page, "Shop", "Pause");
  await confirm(page, "Pause", { result: "Shop is paused." });
  await hookwell.publish();
  await hookwell.publish({ type: "invoice.paid" });
  await hookwell.settle();
  expect(receiver.requests).toHaveLength(0);

  await page.goto(pathOf(receiver, "subscriptions"));
  await chooseAction(page, "Shop", "Resume");
  await expect(page.getByRole("dialog")).toContainText("1 delivery is waiting");
  await confirm(page, "Resume", { result: "Shop is active." });
  await expect.poll(() => receiver.requests.length).toBe(1);

  await hookwell.call(createSubscription, { ...receiver.ref, eventTypes: ["invoice.*"] });
  await chooseAction(page, "Shop", "Backfill events");
  await expect(page.getByRole("dialog")).toContainText("2 events will be checked.");
  await confirm(page, "Backfill events", { result: "1 delivery was added." });
  await expect.poll(() => receiver.requests.at(-1).body).toContain("invoice.paid");

  await chooseAction(page, "Shop", "Delete");
  await confirm(page, "Delete endpoint", { result: "Shop was deleted." });
  await expect(page.getByText("No endpoints yet")).toBeVisible();
});

test("a secret is revealed, rotated and revoked", async ({ page, hookwell, checkScreen }) => {
  const receiver = await hookwell.addReceiver({ name: "Shop", returnSecret: true });
  const { secret: old } = receiver.endpoint;
  await page.goto(pathOf(receiver, "secrets"));
  expect(await page.content()).not.toContain(old);
  await chooseAction(page, "the secret", "Reveal");
  await confirm(page, "Reveal secret", { result: old });

  await page.getByRole("button", { name: "Rotate signing secret" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Rotate signing secret" }).click();
  const current = await page.getByText(/^whsec_\S+$/).innerText();
  await page.getByRole("button", { name: "Done" }).click();
  const retiring = page.getByRole("row", { name: "Retiring" });
  await expect(retiring).toContainText(/in (23 h|1 d)/);
  await page.getByRole("tab", { name: "Java" }).click();
  await checkScreen("endpoint-secrets");

  await chooseAction(page, `the secret ${await retiring.locator("code").innerText()}`, "Revoke");
  await confirm(page, "Revoke secret", { result: "The secret was revoked." });
  await hookwell.publish();
  await hookwell.settle();
  expect(verify(current, receiver.requests[0]).data).toEqual({ id: 42 });
  expect(() => verify(old, receiver.requests[0])).toThrow();
});

test("each group of settings is saved without disturbing the others", async ({ page, hookwell, checkScreen }) => {
  const receiver = await hookwell.addReceiver({ name: "Shop", metadata: { team: "orders" } });
  const dialog = page.getByRole("dialog");
  async function edit(button, fields) {
    if (button) await page.getByRole("button", { name: button }).click();
    for (const [name, text] of Object.entries(fields))
      await dialog.getByRole("textbox", { name, exact: true }).fill(text);
    await dialog.getByRole("button", { name: "Save" }).click();
  }
  await page.goto(pathOf(receiver, "settings"));

  await edit("Edit: Retries", { "Retry schedule": "30s, soon", "Timeout in seconds": "20" });
  await expect(dialog.getByLabel("Retry schedule")).toHaveAccessibleDescription(/such as 30s/);
  await edit(null, { "Retry schedule": "30 s, 1.5h 1d" });
  await edit("Edit: General", { Description: "Takes orders." });
  await edit("Edit: Pace and order", { "Rate limit": "100", Per: "1m" });
  await edit("Add: Custom headers", { Headers: "Authorization: Bearer a:b\n\nX-Team:orders\n" });
  await edit("Add: Legacy signature", { Secret: "old secret" });
  await edit("Add: TLS", { "Private authority": "not a certificate" });
  await expect(dialog.getByLabel("Private authority")).toHaveAccessibleDescription(/PEM certificates/);
  await dialog.getByRole("button", { name: "Cancel" }).click();

  expect(await hookwell.call(getEndpoint, receiver.ref)).toMatchObject({
    name: "Shop",
    description: "Takes orders.",
    metadata: { team: "orders" },
    retrySchedule: [30, 5400, 86_400],
    timeoutSeconds: 20,
    rateLimit: { limit: 100, periodSeconds: 60 },
    legacySignature: { scheme: "timestamped" },
  });
  await hookwell.publish();
  await expect
    .poll(() => receiver.requests[0]?.headers)
    .toMatchObject({ authorization: "Bearer a:b", "x-team": "orders" });
  await page.goto(pathOf(receiver, "settings"));
  await checkScreen("endpoint-settings");

  await page.getByRole("button", { name: "Remove: Custom headers" }).click();
  await dialog.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("region", { name: "Custom headers" })).toContainText("None");
});

test("controls that a role lacks are not shown", async ({ page, hookwell, signIn }) => {
  const receiver = await hookwell.addReceiver({ name: "Shop", tenantId: "acme" });
  await signIn(await hookwell.addUser({ role: "manage", tenantId: "acme" }));
  await page.goto(pathOf(receiver, "secrets"));
  await page.getByRole("button", { name: "Actions for" }).click();
  await expect(page.getByRole("menuitem")).toHaveText(["Pause", "Backfill events"]);

  await signIn(await hookwell.addUser({ role: "admin", tenantId: "system" }));
  await page.goto(pathOf(await hookwell.addReceiver({ tenantId: "system" }), "secrets"));
  await page.getByRole("button", { name: "Actions for the secret" }).click();
  await expect(page.getByRole("menuitem")).toHaveText(["Revoke"]);

  await signIn(await hookwell.addUser({ role: "view", tenantId: "acme" }));
  await page.goto(pathOf(receiver, "settings"));
  await expect(page.getByRole("region", { name: "Retries" })).toBeVisible();
  await expect(page.getByRole("button", { name: /^(Edit|Add|Send test|Actions)/ })).toHaveCount(0);
  await page.goto("/endpoints/new");
  await expect(page).toHaveURL("/no-access");
});
