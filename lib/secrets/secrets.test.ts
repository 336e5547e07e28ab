import { expect, it } from "vitest";
import { listAuditEntries } from "../audit/list.ts";
import { getEndpoint } from "../endpoints/read.ts";
import { fingerprint, generateSecret } from "../signing/secret.ts";
import { createTestInstance } from "../testing/instance.ts";
import { addEndpoint } from "../testing/traffic.ts";
import { listSecrets, revealSecret } from "./read.ts";
import { revokeSecret } from "./revoke.ts";
import { rotateSecret } from "./rotate.ts";

async function start(fields = {}) {
  const hookwell = await createTestInstance();
  const endpoint = await addEndpoint(hookwell, { url: "http://127.0.0.1:9/", ...fields });
  const ref = { tenantId: endpoint.tenantId, endpointId: endpoint.id };
  const act = (operation, input = {}, principal?) => hookwell.call(operation, { ...ref, ...input }, principal);
  const states = async () => (await act(listSecrets)).data.map(({ state }) => state);
  const [first] = (await act(listSecrets)).data;
  return { ...hookwell, endpoint, act, states, first };
}

it("reveals an imported secret in normal form, to an admin, with an audit row", async () => {
  const secret = generateSecret("v1");
  const { act, call, first } = await start({ secret: `${secret.replace(/=+$/, "")}\n` });
  expect(first).toMatchObject({ state: "active", fingerprint: fingerprint(secret), publicKey: null });
  const reveal = (role, tenantId) => act(revealSecret, { secretId: first.id }, { role, tenantId, actor: "test" });

  expect(await reveal("admin", "default")).toEqual({ secret });
  await expect(reveal("manage", "default")).rejects.toMatchObject({ code: "forbidden" });
  await expect(reveal("admin", "system")).rejects.toMatchObject({ code: "not_found" });
  const audit = await call(listAuditEntries);
  expect(audit.data[0]).toMatchObject({ action: "secret.reveal", details: { secretId: first.id } });
  expect(JSON.stringify([audit, first])).not.toContain(secret.slice(6, 30));
});

it("overlaps for a day by default, which a later rotation does not prolong", async () => {
  const { act, states, advanceClock } = await start({ signatureKind: "v1a" });
  const second = await act(rotateSecret);
  expect(second).toMatchObject({ signatureKind: "v1a", publicKey: expect.stringMatching(/^whpk_/) });
  expect(second).not.toHaveProperty("secret");

  await advanceClock(23 * 3600);
  const third = await act(rotateSecret, { signatureKind: "v1", returnSecret: true });
  expect(fingerprint(third.secret)).toBe(third.fingerprint);
  expect(await states()).toEqual(["active", "retiring", "retiring"]);
  await advanceClock(3600);
  expect(await states()).toEqual(["active", "retiring", "retired"]);
  expect(await act(getEndpoint)).toMatchObject({ signatureKind: "v1", publicKey: null });
});

it("bounds the secrets that sign at once, but always allows a rotation after a leak", async () => {
  const { act, states, endpoint } = await start();
  for (let count = 1; count < 10; count++) await act(rotateSecret);
  await expect(act(rotateSecret)).rejects.toMatchObject({ code: "limit_reached" });

  const comeback = { secret: endpoint.secret };
  await expect(act(rotateSecret, { ...comeback, overlapSeconds: 0 })).rejects.toThrow("cannot come back");
  await act(rotateSecret, { overlapSeconds: 0 });
  expect(await states()).toEqual(["active", ...Array(10).fill("revoked")]);
  await expect(act(rotateSecret, comeback)).rejects.toThrow("cannot come back");
});

it("erases a revoked secret, and flags an endpoint that has none left", async () => {
  const { act, first, sql } = await start();
  const secretId = first.id;
  const revoked = await act(revokeSecret, { secretId });
  expect(await act(revokeSecret, { secretId })).toEqual({ ...revoked, state: "revoked" });
  await expect(act(revealSecret, { secretId })).rejects.toThrow("was revoked");
  expect((await act(getEndpoint)).lacksSecret).toBe(true);

  await act(rotateSecret);
  expect((await act(getEndpoint)).lacksSecret).toBe(false);
  expect(await sql`select version from webhooks.endpoint`).toEqual([{ version: 2 }]);
});

it("never shows an environment secret, and shows the system tenant's only to an instance admin", async () => {
  const { act, first } = await start({ tenantId: "system" });
  const systemAdmin = { role: "admin", tenantId: "system", actor: "test" };
  await expect(act(revealSecret, { secretId: first.id }, systemAdmin)).rejects.toMatchObject({ code: "forbidden" });
  await expect(act(rotateSecret, { returnSecret: true }, systemAdmin)).rejects.toMatchObject({ code: "forbidden" });

  const named = await act(rotateSecret, { secretEnvironmentVariable: "WEBHOOKS_ENDPOINT_SECRET_OPS" });
  expect(named).toMatchObject({ environmentVariable: "WEBHOOKS_ENDPOINT_SECRET_OPS", fingerprint: null });
  await expect(act(revealSecret, { secretId: named.id })).rejects.toThrow("lives in the workers' environment");
});
