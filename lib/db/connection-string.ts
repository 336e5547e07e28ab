/**
 * Hints for libpq, Prisma, Vercel's driver and node-postgres. postgres.js would send them to the server, which
 * refuses them.
 */
const otherClientsParameters = [
  "connection_limit",
  "fallback_application_name",
  "keepalives",
  "keepalives_count",
  "keepalives_idle",
  "keepalives_interval",
  "pgbouncer",
  "pool_timeout",
  "schema",
  "socket_timeout",
  "sslcompression",
  "statement_cache_size",
  "supa",
  "uselibpqcompat",
  "workaround",
];

/** Other clients' spellings of `sslmode`. */
const sslModeAliases: Record<string, string> = {
  "no-verify": "require",
  true: "require",
  1: "require",
  false: "disable",
  0: "disable",
};

/** Only the query is parsed, since `URL` refuses several hosts and some unescaped passwords. */
export function parametersOf(url: string): URLSearchParams {
  return new URLSearchParams(url.match(/\?(.*)/)?.[1]);
}

export function withParameters(url: string, changes: Record<string, string | undefined>): string {
  const parameters = parametersOf(url);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) parameters.delete(name);
    else parameters.set(name, value);
  }
  return `${url.split("?")[0]}?${parameters}`;
}

/**
 * A provider's connection string, reduced to what both drivers take, and with the meaning that it has for `psql`. So
 * TLS is used whenever the server offers it: Heroku and RDS demand it, and print no `sslmode`.
 */
export function standardUrl(url: string): string {
  const parameters = parametersOf(url);
  const implied = parameters.has("sslrootcert") ? "require" : "prefer";
  const mode = parameters.get("sslmode") ?? parameters.get("ssl") ?? (process.env.PGSSLMODE || implied);
  const dropped = Object.fromEntries([...otherClientsParameters, "ssl"].map((name) => [name, undefined]));
  // Neither driver has GSSAPI encryption, so a string that demands it is left to fail.
  const gssencmode = parameters.get("gssencmode") === "require" ? "require" : undefined;
  return withParameters(url, { ...dropped, gssencmode, sslmode: sslModeAliases[mode] ?? mode });
}
