import { deleteUser, updateUser } from "../lib/users/manage.ts";
import { resetPassword } from "../lib/users/reset-password.ts";
import { firstAdmin } from "./support/stack.ts";
import { expect, test } from "./support/test.ts";

async function submitPassword(page, { email, password }) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByLabel("Password").press("Enter");
}

const heading = (page) => page.getByRole("heading", { level: 1 });

test("a password leads to the page that was asked for, and signing out ends it", async ({ page, checkScreen }) => {
  await page.goto("/settings/users?tenant=default");
  await submitPassword(page, { ...firstAdmin, password: "not the password" });
  await expect(page.getByText("The email address or password is wrong.")).toBeVisible();
  await expect(page.getByLabel("Email")).toHaveValue(firstAdmin.email);
  await checkScreen("sign-in");

  await submitPassword(page, { ...firstAdmin, email: " Admin@Example.com" });
  await expect(page).toHaveURL("/settings/users?tenant=default");

  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(heading(page)).toHaveText("Sign in");
  expect((await page.request.get("/api/console/stats")).status()).toBe(401);
});

test("after signing in, only a path of the console is followed", async ({ page, signIn, hookwell }) => {
  await signIn();
  const { host } = new URL(hookwell.oidc.url);
  for (const next of [`http://${host}`, `//${host}`, `/\\${host}`, `/\t/${host}`]) {
    const response = await page.request.get("/sign-in", { params: { next }, maxRedirects: 0 });
    expect(response.headers().location).toBe("/");
  }
});

test("pages carry a policy with a fresh nonce, and cannot be framed", async ({ request }) => {
  const [first, second] = [await request.get("/sign-in"), await request.get("/sign-in")];
  const policy = first.headers()["content-security-policy"];
  expect(policy).toContain("frame-ancestors 'none'");
  expect(await first.text()).toContain(`nonce="${policy.match(/'nonce-(.+?)'/)[1]}"`);
  expect(second.headers()["content-security-policy"]).not.toBe(policy);
  expect(first.headers()["x-content-type-options"]).toBe("nosniff");
});

test("single sign-on admits a verified address that an admin added, and no other", async ({ page, hookwell }) => {
  const { email } = await hookwell.addUser({ role: "view" });
  async function continueAs(account) {
    hookwell.oidc.account = account;
    await page.goto("/sign-in?next=/?range=7d");
    await page.getByRole("button", { name: "Continue with single sign-on" }).click();
  }

  for (const account of [
    { email: "stranger@example.com", email_verified: true },
    { email, email_verified: false },
  ]) {
    await continueAs(account);
    await expect(page.getByText("That account has no access.")).toBeVisible();
  }
  await continueAs({ email: email.toUpperCase(), email_verified: true });
  await expect(page.getByRole("button", { name: "Account" })).toContainText(email);
  await expect(page).toHaveURL("/?range=7d");
});

test("signing in leaves alone the cookies of another next-auth application", async ({ page, hookwell, baseURL }) => {
  const names = ["session-token", "csrf-token", "callback-url", "pkce.code_verifier", "state", "nonce"];
  const theirs = names.map((name) => ({ name: `authjs.${name}`, value: "%2Ftheirs" }));
  await page.context().addCookies(theirs.map((cookie) => ({ ...cookie, url: baseURL })));
  hookwell.oidc.account = { email: firstAdmin.email, email_verified: true };
  await page.goto("/sign-in");
  await page.getByRole("button", { name: "Continue with single sign-on" }).click();
  await expect(page.getByRole("button", { name: "Account" })).toBeVisible();
  await page.request.get("/api/auth/csrf");

  const kept = (await page.context().cookies()).map(({ name, value }) => ({ name, value }));
  expect(kept).toEqual(expect.arrayContaining(theirs));
});

test("a demoted user's open form is refused, and a removed user is signed out", async ({ page, hookwell, signIn }) => {
  const user = await hookwell.addUser({ role: "admin" });
  await signIn(user);
  await page.goto("/settings/users");
  await page.getByRole("button", { name: "Add user" }).click();
  await page.getByLabel("Email").fill("late@example.com");

  await hookwell.call(updateUser, { userId: user.id, role: "manage" });
  await page.getByLabel("Email").press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("This needs webhooks.admin");
  await page.goto("/settings/users");
  await expect(heading(page)).toHaveText("No access");

  await hookwell.call(deleteUser, { userId: user.id });
  await expect(heading(page)).toHaveText("Sign in");
});

test("a reset password ends the old session, and so does changing one's own", async ({ page, hookwell, signIn }) => {
  await signIn();
  const password = await resetPassword(hookwell.runtime, firstAdmin.email);
  await page.goto("/");
  await submitPassword(page, { ...firstAdmin, password });

  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Change password" }).click();
  await page.getByLabel("Current password").fill(password);
  await page.getByLabel("New password").fill("one that I chose");
  await page.getByLabel("New password").press("Enter");
  await expect(heading(page)).toHaveText("Sign in");
  await signIn({ ...firstAdmin, password: "one that I chose" });
});
