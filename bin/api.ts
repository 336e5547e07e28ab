import { type Client, createClient } from "../lib/client/client.ts";
import { isProblem, SetupError } from "../lib/problem.ts";
import { variable } from "./environment.ts";
import { localUrl } from "./http.ts";
import { findDatabase, recordedAddress } from "./private-instance.ts";

export interface ApiOptions {
  url?: string;
  tenant: string;
}

const keyVariables = ["WEBHOOKS_API_KEY", "WEBHOOKS_ADMIN_API_KEY"];

/** Runs a command's body against the REST API. Only the private instance's keys need this machine's database. */
export async function withApi(options: ApiOptions, body: (client: Client) => Promise<void>): Promise<void> {
  const givenUrl = options.url?.trim() || variable("WEBHOOKS_API_URL");
  if (!givenUrl && !keyVariables.some(variable)) await findDatabase();
  const keyVariable = keyVariables.find(variable);
  if (!keyVariable) throw new SetupError("Set WEBHOOKS_API_KEY to an API key, or to the server's admin key.");

  const address = { host: variable("HOST") ?? "127.0.0.1", port: Number(variable("PORT") ?? 3000) };
  const url = givenUrl ?? recordedAddress() ?? localUrl(address);
  try {
    await body(createClient({ url, apiKey: String(variable(keyVariable)), maxRetries: 3 }));
  } catch (error) {
    if (isProblem(error) && error.status === 401) throw new SetupError(`Hookwell at ${url} refused ${keyVariable}.`);
    if (!isUnanswered(error)) throw error;
    throw new SetupError(`Nothing answers as Hookwell at ${url}. Start it, or give its address with --url.`);
  }
}

/** The connection failed, or something other than the API answered, such as a proxy in front of it. */
export function isUnanswered(error: unknown): boolean {
  return error instanceof Error && error.name === "Error" && ("code" in error || "status" in error);
}
