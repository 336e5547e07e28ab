import { chownSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { expect, inject, onTestFinished, test } from "vitest";
import { startCluster } from "../cluster/cluster.ts";
import { createAuthority } from "../testing/certificates.ts";
import { eventually, startHookwell } from "../testing/instance.ts";
import { addReceiver, emit } from "../testing/traffic.ts";
import { standardUrl } from "./connection-string.ts";
import { connect } from "./database.ts";
import { graphileUrl } from "./graphile-url.ts";
import { migrate } from "./migrate.ts";

const isEncrypted = "select ssl from pg_stat_ssl where pid = pg_backend_pid()";

/** Whether each of the two drivers connects with TLS, or "refused". */
async function encryptionOf(url) {
  const { sql } = connect(url);
  const viaPostgresJs = sql.unsafe(isEncrypted).finally(() => sql.end());
  const viaPg = graphileUrl(url).then(async (connectionString) => {
    const pool = new pg.Pool({ connectionString });
    return (await pool.query(isEncrypted).finally(() => pool.end())).rows;
  });
  return (await Promise.allSettled([viaPostgresJs, viaPg])).map(({ value }) => value?.[0].ssl ?? "refused");
}

/** As a provider's: it takes only TLS, under a private authority, whose certificate is in `caFile`. */
async function startTlsCluster() {
  const dir = mkdtempSync(join(tmpdir(), "hookwell-tls-"));
  const cluster = await startCluster({ dir, settings: { fsync: "off", shared_buffers: "16MB" } });
  onTestFinished(() => cluster.stop().then(() => rmSync(dir, { recursive: true })));
  const data = join(dir, "data");
  const authority = createAuthority();
  const { cert, key } = authority.issue("localhost");
  const files = {
    "server.crt": cert,
    "server.key": key,
    "ca.crt": authority.ca,
    "other-ca.crt": createAuthority().ca,
    "pg_hba.conf": "hostssl all all 127.0.0.1/32 scram-sha-256\n",
    "postgresql.conf": `${readFileSync(join(data, "postgresql.conf"), "utf8")}\nssl = on\n`,
  };
  const { sql } = connect(cluster.url, { max: 1 });
  await sql`select`;
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(data, name), text, { mode: 0o600 });
    chownSync(join(data, name), statSync(data).uid, statSync(data).gid);
  }
  await sql`select pg_reload_conf()`;
  await sql.end();
  await eventually(async () => expect(await encryptionOf(`${cluster.url}?sslmode=require`)).toEqual([true, true]));
  return { url: cluster.url, caFile: join(data, "ca.crt"), otherCaFile: join(data, "other-ca.crt") };
}

test("providers' connection strings mean to both drivers what they mean to psql", async () => {
  const { url: byAddress, caFile, otherCaFile } = await startTlsCluster();
  const url = byAddress.replace("127.0.0.1", "localhost");
  const accepted = {
    libpq: `${url}?keepalives=1&keepalives_idle=30&gssencmode=disable&sslcompression=0&fallback_application_name=a`,
    Neon: `${url.replace("postgres:", "postgresql:")}?sslmode=require&channel_binding=require`,
    "Neon for Prisma": `${url}?pgbouncer=true&connect_timeout=15&sslmode=require`,
    "Supabase on Vercel": `${url}?sslmode=require&supa=base-pooler.x`,
    "Supabase for Prisma": `${url}?pgbouncer=true&connection_limit=1&schema=public`,
    RDS: `${url}?sslmode=verify-full&sslrootcert=${caFile}`,
    "RDS under another name": `${byAddress}?sslmode=verify-ca&sslrootcert=${caFile}`,
    Heroku: url,
    "Heroku for node-postgres": `${url}?sslmode=no-verify`,
    JDBC: `${url}?ssl=true`,
    "with options": `${url}?options=-c%20work_mem%3D8MB`,
  };
  for (const [name, given] of Object.entries(accepted)) {
    expect([name, ...(await encryptionOf(given))]).toEqual([name, true, true]);
  }
  for (const given of [
    `${url}?sslmode=disable`,
    `${url}?gssencmode=require`,
    `${url}?sslmode=verify-full`,
    `${url}?sslrootcert=system`,
    `${url}?sslrootcert=${otherCaFile}`,
    `${url}?sslmode=verify-full&sslrootcert=${otherCaFile}`,
    `${byAddress}?sslmode=verify-full&sslrootcert=${caFile}`,
  ]) {
    expect([given, ...(await encryptionOf(given))]).toEqual([given, "refused", "refused"]);
  }

  await migrate(accepted.Heroku);
  const hookwell = await startHookwell({ DATABASE_URL: accepted.Heroku });
  const receiver = await addReceiver(hookwell);
  const [id] = await emit(hookwell.sql);
  await eventually(() => expect(receiver.requests).toMatchObject([{ id }]));
});

test("a server with no TLS is used unless the string demands TLS", async () => {
  const url = inject("clusterUrl");
  expect(await encryptionOf(url)).toEqual([false, false]);
  expect(await encryptionOf(`${url}?sslmode=prefer`)).toEqual([false, false]);
  expect(await encryptionOf(`${url}?sslmode=require`)).toEqual(["refused", "refused"]);
});

test("a list of hosts, which only one of the drivers reads, is refused with a remedy", async () => {
  const { host } = new URL(inject("clusterUrl"));
  const url = inject("clusterUrl").replace(host, `${host},${host}`);
  await expect(migrate(url)).rejects.toThrow("Set DATABASE_URL_UNPOOLED to one");
  await expect(graphileUrl("postgres://a:p,w@one/db?sslmode=disable&options=a,b")).resolves.toContain("@one/db");
});

test("the part before the query is left as it is", () => {
  expect(standardUrl("postgres://a:p@ss%2F@one,two:5433/db?ssl=0")).toBe(
    "postgres://a:p@ss%2F@one,two:5433/db?sslmode=disable",
  );
});
