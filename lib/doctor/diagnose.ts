import type { Sql } from "../db/database.ts";
import { appliedMigrations, requiredMigrations } from "../db/schema-version.ts";
import { explainConnectionFailure, keyCheckContext } from "../instance/check.ts";
import { readState } from "../metrics/state.ts";
import { SetupError } from "../problem.ts";
import { createRuntime, type Runtime } from "../runtime.ts";
import { readSettings, type Settings } from "../settings.ts";
import { listBrokenSources } from "../tables/repair.ts";
import { checkBacklog, checkEndpoints, checkWorkers } from "./delivery.ts";
import { type Finding, failure, fine, warning } from "./finding.ts";

/** Changes nothing. Stops at a failure that the later checks could only repeat. */
export async function* diagnose(variables: Record<string, string | undefined>): AsyncGenerator<Finding> {
  let settings: Settings;
  try {
    settings = readSettings(variables);
  } catch (error) {
    yield failure("Settings", messageOf(error), "Correct this in the environment or in .env.");
    return;
  }
  yield checkSettings(settings);

  const runtime = createRuntime(settings);
  const { sql } = runtime.db;
  try {
    for (const check of [checkDatabase, checkMigrations]) {
      const finding = await check(sql);
      yield finding;
      if (finding.verdict === "fail") return;
    }
    yield await checkKey(runtime);
    const state = await readState(sql);
    yield checkWorkers(state);
    yield await checkTriggers(sql);
    yield checkBacklog(state);
    yield await checkEndpoints(sql, state);
  } finally {
    await runtime.close();
  }
}

function messageOf(error: unknown): string {
  if (error instanceof SetupError) return error.message;
  throw error;
}

function checkSettings({ host, publicUrl }: Settings): Finding {
  if (/^(127\.|localhost$|::1$)/.test(host) || new URL(publicUrl).hostname !== "localhost") {
    return fine("Settings", "Valid.");
  }
  const remedy = "Set WEBHOOKS_PUBLIC_URL to the address that users open.";
  return warning("Settings", `Web listens on ${host}, but its links point at ${publicUrl}.`, remedy);
}

async function checkDatabase(sql: Sql): Promise<Finding> {
  try {
    const [server] = await sql<{ version: number; isReadOnly: boolean }[]>`
      select current_setting('server_version_num')::int / 10000 as version,
        current_setting('transaction_read_only')::bool as is_read_only`.catch(explainConnectionFailure);
    if (server?.isReadOnly) return failure("Database", "It is read-only.", "Point DATABASE_URL at the primary.");
    if (server && server.version >= 14) return fine("Database", `PostgreSQL ${server.version} answers.`);
    return failure("Database", `PostgreSQL ${server?.version} is too old.`, "Upgrade to 14 or later.");
  } catch (error) {
    return failure("Database", messageOf(error), "Check that it is running, and the host, user and password.");
  }
}

async function checkMigrations(sql: Sql): Promise<Finding> {
  const applied = await appliedMigrations(sql);
  const detail = `${applied} applied, and this version has ${requiredMigrations}.`;
  if (applied < requiredMigrations) return failure("Migrations", detail, "Run: hookwell migrate");
  if (applied > requiredMigrations) return warning("Migrations", detail, "Upgrade this copy of Hookwell.");
  return fine("Migrations", "Up to date.");
}

async function checkKey({ db, keyring }: Runtime): Promise<Finding> {
  const [instance] = await db.sql<{ keyCheck: string | null }[]>`select key_check from webhooks.instance`;
  if (!instance?.keyCheck) return fine("Key", "Not used yet; the first start binds it to the database.");
  try {
    keyring.decrypt(instance.keyCheck, keyCheckContext);
    return fine("Key", "It opens this database's secrets.");
  } catch {
    const remedy = "Set the original key. To change keys, list the new one and then the old, and run: hookwell rekey";
    return failure("Key", "WEBHOOKS_SECRET_KEY does not open this database's secrets.", remedy);
  }
}

async function checkTriggers(sql: Sql): Promise<Finding> {
  const broken = await listBrokenSources(sql);
  if (broken.length === 0) return fine("Triggers", "No watched table is broken.");
  const detail = broken.map(({ id, name, message }) => `${name} (${id}): ${message}`).join("\n");
  return failure("Triggers", detail, "Repair the source in the console, or with POST /api/v1/sources/<id>/repair.");
}
