import { freePort } from "../../lib/cluster/free-port.ts";
import { createTestInstance } from "../../lib/testing/instance.ts";
import { emptyFolder, hookwell } from "../command.ts";

/** The built command's `web` and `worker`, each a process of its own, on a new database until the test ends. */
export async function startRoles(variables) {
  const instance = await createTestInstance();
  const env = {
    ...instance.env,
    PORT: await freePort(),
    WEBHOOKS_WORKER_PORT: await freePort(),
    WEBHOOKS_LOG_LEVEL: "info",
    ...variables,
  };
  const cwd = await emptyFolder();
  const roles = ["web", "worker"].map((role) => hookwell([role], { cwd, env }));
  await Promise.all(roles.map((role) => role.printed("is ready")));
  return { ...instance, env, roles, origin: `http://127.0.0.1:${env.PORT}` };
}
