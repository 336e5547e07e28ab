import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { onTestFinished } from "vitest";
import { freePort } from "../cluster/free-port.ts";
import { connect } from "../db/database.ts";
import { eventually } from "./instance.ts";

/** PgBouncer in transaction mode in front of the database, until the test ends. Returns the URL through it. */
export async function startPgBouncer(databaseUrl, extraSettings = "") {
  const url = new URL(databaseUrl);
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "hookwell-pgbouncer-"));
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "users"), `"${url.username}" "${url.password}"\n`);
  const settings = `
    [databases]
    * = host=${url.hostname} port=${url.port}
    [pgbouncer]
    listen_addr = 127.0.0.1
    listen_port = ${port}
    unix_socket_dir =
    auth_type = scram-sha-256
    auth_file = ${join(folder, "users")}
    pool_mode = transaction
    default_pool_size = 4
    server_round_robin = 1
    ${process.getuid() === 0 ? "user = nobody" : ""}
    ${extraSettings}`;
  writeFileSync(join(folder, "pgbouncer.ini"), settings.replace(/^ +/gm, ""));

  const env = { PATH: [process.env.PATH, "/usr/sbin"].join(delimiter) };
  const server = spawn("pgbouncer", [join(folder, "pgbouncer.ini")], { env, stdio: "ignore" });
  await once(server, "spawn");
  const exited = once(server, "exit");
  onTestFinished(async () => {
    server.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true });
  });

  url.port = String(port);
  const { sql } = connect(url.href);
  await eventually(() => sql`select`.execute());
  await sql.end();
  return url.href;
}
