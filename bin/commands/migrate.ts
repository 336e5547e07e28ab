import { migrate } from "../../lib/db/migrate.ts";
import { explainConnectionFailure } from "../../lib/instance/check.ts";
import { readDirectDatabaseUrl } from "../../lib/settings.ts";
import { findDatabase } from "../private-instance.ts";

export async function run(): Promise<void> {
  await findDatabase();
  await migrate(readDirectDatabaseUrl()).catch(explainConnectionFailure);
  console.log("The database is up to date.");
}
