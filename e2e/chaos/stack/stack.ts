import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import postgres from "postgres";
import { request } from "undici";
import { migrate } from "../../../lib/db/migrate.ts";
import { Database } from "./database.ts";
import { Role } from "./role.ts";

interface StackOptions {
  webs: number;
  workers: number;
  settings?: Record<string, string>;
}

interface SendOptions {
  /** By default, the admin's key. */
  headers?: Record<string, string>;
  timeoutMs?: number;
}

const clientTimeoutMs = 10_000;

export type Stack = Awaited<ReturnType<typeof startStack>>;

/** A whole install on loopback, in a temporary folder: PostgreSQL, and processes of the built command. */
export async function startStack(options: StackOptions) {
  const dir = await mkdtemp(join(tmpdir(), "hookwell-chaos-"));
  const database = await Database.create(join(dir, "postgres"));
  const { url } = await database.openLink();
  await migrate(url);

  const apiKey = randomBytes(24).toString("hex");
  const settings = {
    WEBHOOKS_SECRET_KEY: randomBytes(32).toString("base64"),
    WEBHOOKS_ADMIN_API_KEY: apiKey,
    NEXT_TELEMETRY_DISABLED: "1",
    NEXT_DIST_DIR: process.env.NEXT_DIST_DIR ?? ".next",
    ...options.settings,
  };
  async function startRole(command: "web" | "worker", index: number): Promise<Role> {
    const { link, url } = await database.openLink();
    const env = { ...settings, DATABASE_URL: url };
    const role = new Role({ command, name: `${command}-${index + 1}`, dir, link, env });
    await role.start();
    return role;
  }
  const startRoles = (command: "web" | "worker", length: number) =>
    Promise.all(Array.from({ length }, (_, index) => startRole(command, index)));
  const [webs, workers] = await Promise.all([startRoles("web", options.webs), startRoles("worker", options.workers)]);
  const roles = [...webs, ...workers];

  /** The application's own connections. */
  const sql = postgres(url, { max: 12, backoff: () => 0.2, onnotice: () => {}, transform: postgres.toCamel });

  let turn = 0;
  /** One request to the next web process that is up. It rejects if none answers. */
  async function send(method: string, path: string, body?: string, { headers, timeoutMs = 0 }: SendOptions = {}) {
    const serving = webs.filter((web) => web.url);
    const web = serving[turn++ % serving.length];
    if (!web) throw new Error("No web process is up.");
    const response = await request(web.url + path, {
      method,
      body,
      headersTimeout: timeoutMs,
      headers: headers ?? { authorization: `Bearer ${apiKey}` },
    });
    const text = await response.body.text();
    return { status: response.statusCode, headers: response.headers, body: text && JSON.parse(text) };
  }

  /** The body of a successful reply from the REST API. */
  async function api(method: string, path: string, input?: unknown) {
    const { status, body } = await send(method, `/api/v1${path}`, JSON.stringify(input), {
      timeoutMs: clientTimeoutMs,
    });
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  async function stop({ keepLogs = false } = {}): Promise<void> {
    await Promise.all([...roles.map((role) => role.stop("SIGKILL")), sql.end({ timeout: 0 })]);
    await database.close();
    if (!keepLogs) await rm(dir, { recursive: true });
  }

  return { dir, database, webs, workers, roles, sql, send, api, stop };
}
