import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { startCluster } from "../../lib/cluster/cluster.ts";
import { freePort } from "../../lib/cluster/free-port.ts";
import { migrate } from "../../lib/db/migrate.ts";
import { packageRoot } from "../../lib/package-root.ts";
import { createRuntime } from "../../lib/runtime.ts";
import { readSettings } from "../../lib/settings.ts";
import { startApplication } from "./application.ts";
import { startOidcProvider } from "./oidc-provider.ts";

export const firstAdmin = { email: "admin@example.com", password: "correct horse battery" };

/** Lends `use` a private database and `hookwell web` on the built console, and removes both afterwards. */
export async function withStack(use) {
  const cleanUps = [];
  try {
    const dir = await mkdtemp(join(tmpdir(), "hookwell-e2e-"));
    cleanUps.unshift(() => rm(dir, { recursive: true }));
    // The database, the web process, the worker and the browser each have a time zone of their own.
    const settings = { fsync: "off", shared_buffers: "64MB", timezone: "America/St_Johns" };
    const cluster = await startCluster({ dir, settings });
    cleanUps.unshift(() => cluster.stop());
    await migrate(cluster.url);
    const oidc = await startOidcProvider();
    cleanUps.unshift(oidc.close);

    const application = await startApplication();
    cleanUps.unshift(application.close);

    const env = { ...environment(cluster.url, await freePort(), oidc.url), ...application.portalSettings };
    const runtime = createRuntime(readSettings(env));
    cleanUps.unshift(runtime.close);

    const web = spawn(process.execPath, ["--import", "tsx", "bin/cli.ts", "web"], {
      cwd: packageRoot,
      env: { ...process.env, ...env, TZ: "Pacific/Auckland" },
      stdio: ["ignore", "inherit", "inherit"],
    });
    const exited = once(web, "exit");
    cleanUps.unshift(() => web.kill() && exited);
    const url = env.WEBHOOKS_PUBLIC_URL;
    const state = async () => web.exitCode ?? (await fetch(`${url}/sign-in`).catch(() => undefined))?.status;
    await expect.poll(state, { timeout: 120_000 }).toBeDefined();
    expect(await state(), "hookwell web serves the console").toBe(200);

    await use({ url, runtime, oidc, application });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

function environment(databaseUrl, port, issuer) {
  return {
    DATABASE_URL: databaseUrl,
    DATABASE_URL_UNPOOLED: databaseUrl,
    HOST: "127.0.0.1",
    PORT: String(port),
    WEBHOOKS_PUBLIC_URL: `http://localhost:${port}`,
    WEBHOOKS_SECRET_KEY: randomBytes(32).toString("base64"),
    WEBHOOKS_ADMIN_EMAIL: firstAdmin.email,
    WEBHOOKS_ADMIN_PASSWORD: firstAdmin.password,
    WEBHOOKS_OIDC_ISSUER: issuer,
    WEBHOOKS_OIDC_CLIENT_ID: "console",
    WEBHOOKS_OIDC_CLIENT_SECRET: randomBytes(16).toString("hex"),
    WEBHOOKS_LOG_LEVEL: "error",
    NEXT_TELEMETRY_DISABLED: "1",
  };
}
