import { expect, onTestFinished, test, vi } from "vitest";
import { createTestInstance } from "../testing/instance.ts";
import { ensureFirstUser } from "./bootstrap.ts";
import { changeOwnPassword } from "./change-password.ts";
import { createUser, deleteUser, listUsers, updateUser } from "./manage.ts";
import { resetPassword } from "./reset-password.ts";
import { signInWithOidc, signInWithPassword, userOfSession } from "./sign-in.ts";

const email = "ops@example.com";
const password = "crème brûlée";
const withAdmin = () =>
  createTestInstance({ WEBHOOKS_ADMIN_EMAIL: "Ops@Example.com", WEBHOOKS_ADMIN_PASSWORD: password });

test("the first user is created once, by the first sign-in if not before", async () => {
  const { runtime, call, sql } = await withAdmin();
  const claims = await signInWithPassword(runtime, " OPS@example.com ", `${password.normalize("NFD")}\n`);
  expect(await userOfSession(runtime, claims)).toMatchObject({ role: "admin", tenantId: null, actor: `user:${email}` });
  expect(await ensureFirstUser(runtime)).toBe(false);
  expect((await call(listUsers)).data).toMatchObject([{ email, lastSignedInAt: expect.any(String) }]);
  expect((await sql`select password_hash from webhooks.console_user`)[0].passwordHash).toMatch(
    /^scrypt\$32768\$8\$3\$/,
  );
});

test("a first password that is too short is named", async () => {
  const { runtime } = await createTestInstance({ WEBHOOKS_ADMIN_EMAIL: email, WEBHOOKS_ADMIN_PASSWORD: "short" });
  await expect(ensureFirstUser(runtime)).rejects.toThrow("WEBHOOKS_ADMIN_PASSWORD must be");
});

test.each([email, "nobody\0@example.com"])("guesses at %j are cut off after ten, for five minutes", async (address) => {
  const { runtime, advanceClock } = await withAdmin();
  await ensureFirstUser(runtime);
  const guess = () => signInWithPassword(runtime, address, "a guess").catch(({ code }) => code);
  const codes = await Promise.all(Array.from({ length: 12 }, guess));
  expect(codes.sort()).toEqual([...Array(2).fill("rate_limited"), ...Array(10).fill("unauthenticated")]);
  await expect(signInWithPassword(runtime, address, password)).rejects.toThrow("Too many attempts");
  await advanceClock(301);
  expect(await guess()).toBe("unauthenticated");
});

test("every way of setting a password ends the old sessions", async () => {
  const { runtime, call } = await withAdmin();
  let claims = await signInWithPassword(runtime, email, password);
  const me = await userOfSession(runtime, claims);
  async function expectNewPassword(newPassword) {
    expect(await userOfSession(runtime, claims)).toBeNull();
    claims = await signInWithPassword(runtime, email, newPassword);
  }

  await expectNewPassword(await resetPassword(runtime, "OPS@example.com"));
  await call(updateUser, { userId: me.id, password: "set by an admin" });
  await expectNewPassword("set by an admin");
  const change = (currentPassword) => call(changeOwnPassword, { currentPassword, newPassword: "my own choice" }, me);
  await expect(change("a guess")).rejects.toMatchObject({ errors: [{ path: "currentPassword" }] });
  await change("set by an admin");
  await expectNewPassword("my own choice");
  await expect(resetPassword(runtime, "nobody@example.com")).rejects.toThrow("No user has the address");
});

test("a session ends seven days after its sign-in, however often its cookie is renewed", async () => {
  const { runtime } = await withAdmin();
  const claims = await signInWithPassword(runtime, email, password);
  onTestFinished(() => vi.useRealTimers());
  const hour = 3_600_000;
  vi.setSystemTime(Date.now() + 167 * hour);
  expect(await userOfSession(runtime, claims)).toMatchObject({ email });
  vi.setSystemTime(Date.now() + 2 * hour);
  expect(await userOfSession(runtime, claims)).toBeNull();
});

test("a session follows its user's role and tenant", async () => {
  const { runtime, call, sql } = await withAdmin();
  await sql`insert into webhooks.tenant (id) values ('acme')`;
  const { id: userId } = await call(createUser, { email, password, role: "manage" });
  expect(await signInWithOidc(runtime, { email })).toBeNull();
  const claims = await signInWithOidc(runtime, { email, email_verified: true });

  await call(updateUser, { userId, role: "admin", tenantId: "acme" });
  const user = await userOfSession(runtime, claims);
  expect(user).toMatchObject({ role: "admin", tenantId: "acme" });
  await expect(call(listUsers, {}, user)).rejects.toMatchObject({ code: "forbidden" });
  await sql`update webhooks.tenant set deleted_at = now() where id = 'acme'`;
  expect(await userOfSession(runtime, claims)).toBeNull();
});

test("a new user needs an unused address, a real tenant and a way to sign in", async () => {
  const { call } = await createTestInstance();
  await expect(call(createUser, { email, role: "view" })).rejects.toMatchObject({ errors: [{ path: "password" }] });
  const misplaced = call(createUser, { email, password, role: "view", tenantId: "nobody" });
  await expect(misplaced).rejects.toMatchObject({ errors: [{ path: "tenantId" }] });
  await call(createUser, { email, password, role: "view" });
  const again = call(createUser, { email: email.toUpperCase(), password, role: "view" });
  await expect(again).rejects.toMatchObject({ code: "already_exists" });
});

test("one admin of the instance always remains", async () => {
  const { call } = await createTestInstance();
  const admins = await Promise.all(
    ["a", "b"].map((name) => call(createUser, { email: `${name}@example.com`, password, role: "admin" })),
  );
  const removals = await Promise.allSettled(admins.map(({ id }) => call(deleteUser, { userId: id })));
  expect(removals.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);

  const [{ id: userId }] = (await call(listUsers)).data;
  for (const change of [{ role: "manage" }, { tenantId: "default" }]) {
    await expect(call(updateUser, { userId, ...change })).rejects.toThrow("last admin");
  }
});
