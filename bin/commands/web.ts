import { existsSync } from "node:fs";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { createApi } from "../../lib/api/app.ts";
import { packageRoot } from "../../lib/package-root.ts";
import { SetupError } from "../../lib/problem.ts";
import type { Settings } from "../../lib/settings.ts";
import { ensureFirstUser } from "../../lib/users/bootstrap.ts";
import { variable } from "../environment.ts";
import { localUrl, serve } from "../http.ts";
import { serveUntilStopped } from "../lifetime.ts";
import { withRuntime } from "../with-runtime.ts";

const apiPath = /^\/api\/v1(?:[/?]|$)/;

export function run({ dev = false }: { dev?: boolean }): Promise<void> {
  return withRuntime(async (runtime) => {
    await ensureFirstUser(runtime);
    const pages = await prepareConsole(runtime.settings, dev);
    const api = getRequestListener(createApi(runtime).fetch);
    // The API goes ahead of Next.js, whose route handlers serve a tenth as many requests a second.
    const route: RequestListener = (request, response) =>
      (apiPath.test(request.url ?? "") ? api : pages)(request, response);
    const server = await serve(route, runtime.settings, "PORT");
    await serveUntilStopped(runtime.log, `web on ${localUrl(runtime.settings)}`);
    await server.close();
  });
}

async function prepareConsole({ port }: Settings, dev: boolean): Promise<RequestListener> {
  if (!dev && !existsSync(join(packageRoot, variable("NEXT_DIST_DIR") ?? ".next", "BUILD_ID"))) {
    throw new SetupError("The console is not built. Run: npm run build");
  }
  // Next.js and React read this as they load.
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production" });
  const { default: next } = await import("next");
  const app = next({ dir: packageRoot, dev, port });
  await app.prepare();
  return app.getRequestHandler();
}
