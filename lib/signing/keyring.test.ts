import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { createKeyring } from "./keyring.ts";

const [older, newer] = [randomBytes(32), randomBytes(32)];

test("a value decrypts only unchanged, and only for its owner", () => {
  const keyring = createKeyring([older]);
  const ciphertext = keyring.encrypt("pässword", "ep_1");
  expect(keyring.decrypt(ciphertext, "ep_1")).toBe("pässword");
  expect(keyring.encrypt("pässword", "ep_1")).not.toBe(ciphertext);
  expect(() => keyring.decrypt(ciphertext, "ep_2")).toThrow();
  expect(() => keyring.decrypt(ciphertext.slice(0, -4), "ep_1")).toThrow();
});

test("the newest key encrypts while an older one still decrypts", () => {
  const before = createKeyring([older]);
  const during = createKeyring([newer, older]);
  expect(during.keyIds).toEqual([createKeyring([newer]).keyIds[0], before.keyIds[0]]);
  expect(during.decrypt(before.encrypt("x", "c"), "c")).toBe("x");
  expect(during.encrypt("x", "c").split(".")[0]).toBe(during.keyIds[0]);
  expect(() => before.decrypt(during.encrypt("x", "c"), "c")).toThrow(/WEBHOOKS_SECRET_KEY/);
  expect(() => createKeyring([])).toThrow(/WEBHOOKS_SECRET_KEY/);
});

test("a derived key depends on its purpose and the newest key alone", () => {
  const session = createKeyring([newer, older]).derive("session");
  expect(session).toEqual(createKeyring([newer]).derive("session"));
  expect(session).not.toEqual(createKeyring([newer]).derive("portal"));
  expect(session).not.toEqual(createKeyring([older]).derive("session"));
});
