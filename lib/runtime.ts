import { connect, type Database } from "./db/database.ts";
import { createLog, type Log } from "./log.ts";
import { readSettings, type Settings } from "./settings.ts";
import { createKeyring, type Keyring } from "./signing/keyring.ts";

/** What every operation and job needs from the process that it runs in. */
export interface Runtime {
  db: Database;
  keyring: Keyring;
  settings: Settings;
  log: Log;
  close(): Promise<void>;
}

export function createRuntime(settings: Settings): Runtime {
  // Only the first limit ends the wait on a connection that has gone silent. The second is shorter, so that by then the
  // idle connections, which are likely to be as dead, have been closed too.
  const db = connect(settings.databaseUrl, { query_timeout: 30, idle_timeout: 20 });
  return {
    db,
    keyring: createKeyring(settings.secretKeys),
    settings,
    log: createLog(settings.logLevel),
    close: () => db.sql.end({ timeout: 5 }),
  };
}

const shared = globalThis as { hookwellRuntime?: Runtime };

/** The process's runtime, from its environment. Global, since Next.js loads a copy of this module for each bundle. */
export function sharedRuntime(): Runtime {
  shared.hookwellRuntime ??= createRuntime(readSettings());
  return shared.hookwellRuntime;
}
