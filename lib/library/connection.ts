import { connect, type Database } from "../db/database.ts";
import { checkInstance } from "../instance/check.ts";
import { createLog } from "../log.ts";
import { SetupError } from "../problem.ts";
import type { Runtime } from "../runtime.ts";
import { readSettings } from "../settings.ts";
import { createKeyring } from "../signing/keyring.ts";

export interface ConnectionOptions {
  /** For all but events that are published in a `tx`. By default, `DATABASE_URL`. */
  databaseUrl?: string;
  /** The instance's master key, which publishing does not need. By default, `WEBHOOKS_SECRET_KEY`. */
  secretKey?: string;
  /** Where browsers reach Hookwell, for portal links and inbound URLs. By default, `WEBHOOKS_PUBLIC_URL`. */
  publicUrl?: string;
}

/** The library's own pool, opened on first use. */
export class Connection {
  readonly #options: ConnectionOptions;
  #db: Database | undefined;
  #runtime: Promise<Runtime> | undefined;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  get db(): Database {
    // A burst of events waits for a connection for as long as it takes. The pool is small, for serverless hosts.
    this.#db ??= connect(this.#databaseUrl(), { max: 5, queue_timeout: 0, unref_sockets: true });
    return this.#db;
  }

  /** What operations run on. A failure is not remembered, so the application outlasts a late migration. */
  runtime(): Promise<Runtime> {
    this.#runtime ??= this.#createRuntime().catch((error) => {
      this.#runtime = undefined;
      throw error;
    });
    return this.#runtime;
  }

  async close(): Promise<void> {
    const open = this.#db;
    this.#db = undefined;
    this.#runtime = undefined;
    if (!open) return;
    // The sockets do not hold the process open, so a script would otherwise exit in the middle of this wait.
    const keepAlive = setInterval(() => {}, 1000);
    await open.sql.end().finally(() => clearInterval(keepAlive));
  }

  #databaseUrl(): string {
    const url = (this.#options.databaseUrl ?? process.env.DATABASE_URL)?.trim();
    if (!url) throw new SetupError("With no tx, createWebhooks needs a databaseUrl, or DATABASE_URL to be set.");
    return url;
  }

  async #createRuntime(): Promise<Runtime> {
    // PORT and the like are the application's own.
    const ours = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith("WEBHOOKS_")));
    const { secretKey = ours.WEBHOOKS_SECRET_KEY, publicUrl = ours.WEBHOOKS_PUBLIC_URL } = this.#options;
    const settings = readSettings({
      ...ours,
      DATABASE_URL: this.#databaseUrl(),
      WEBHOOKS_SECRET_KEY: secretKey,
      WEBHOOKS_PUBLIC_URL: publicUrl,
    });
    const runtime = {
      db: this.db,
      keyring: createKeyring(settings.secretKeys),
      settings,
      log: createLog(settings.logLevel),
      close: () => this.close(),
    };
    // Under a wrong key, this would store secrets that no worker can read.
    await checkInstance(runtime);
    return runtime;
  }
}
