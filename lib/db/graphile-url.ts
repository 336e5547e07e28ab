import { SetupError } from "../problem.ts";
import { parametersOf, standardUrl, withParameters } from "./connection-string.ts";
import { connect } from "./database.ts";
import { errorCode } from "./errors.ts";

const hostList = /^\w+:\/\/([^/?]*@)?[^/?@]*,[^/?@]*([/?]|$)/;

/**
 * The same connection for Graphile Worker. Its driver, node-postgres, reads `require` as `verify-full` unless told
 * otherwise, never falls back from `prefer`, takes `system` for the name of a file, and knows no list of hosts.
 */
export async function graphileUrl(databaseUrl: string): Promise<string> {
  if (hostList.test(databaseUrl)) {
    throw new SetupError(
      "The worker and migrations cannot use a list of hosts. Set DATABASE_URL_UNPOOLED to one that follows the primary.",
    );
  }
  const url = withParameters(standardUrl(databaseUrl), { uselibpqcompat: "true" });
  const parameters = parametersOf(url);
  if (parameters.get("sslrootcert") === "system") {
    return withParameters(url, { sslmode: "verify-full", sslrootcert: undefined });
  }
  if (!/^(prefer|allow)$/.test(parameters.get("sslmode") ?? "")) return url;
  const secured = withParameters(url, { sslmode: "require" });
  return (await offersTls(secured)) ? secured : withParameters(url, { sslmode: "disable" });
}

async function offersTls(url: string): Promise<boolean> {
  const { sql } = connect(url, { max: 1 });
  try {
    await sql`select`;
    return true;
  } catch (error) {
    if (errorCode(error) === "SSL_NOT_SUPPORTED") return false;
    throw error;
  } finally {
    await sql.end();
  }
}
