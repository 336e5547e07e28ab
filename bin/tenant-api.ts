import { SetupError } from "../lib/problem.ts";

export type CallApi = <Reply>(method: string, path: string, body?: unknown) => Promise<Reply>;

const timeoutMs = 30_000;

/** Calls one tenant's REST routes, and turns a refusal into a line for the terminal. */
export function tenantApi(baseUrl: string, apiKey: string, tenantId: string): CallApi {
  return async (method, path, body) => {
    const response = await fetch(`${baseUrl}/api/v1/tenants/${tenantId}${path}`, {
      method,
      headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
    }).catch(() => {
      throw new SetupError(`Nothing answers at ${baseUrl}. Start Hookwell, or set PORT to the port that it is on.`);
    });
    const reply = await response.json().catch(() => undefined);
    if (response.ok) return reply;
    if (response.status === 401) throw new SetupError(`Hookwell at ${baseUrl} refused WEBHOOKS_ADMIN_API_KEY.`);
    throw new SetupError(`${baseUrl} answered ${response.status}: ${reply?.detail ?? response.statusText}`);
  };
}
