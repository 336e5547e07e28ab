import { type Handler, Hono } from "hono";
import { cors } from "hono/cors";
import { createAuthenticator } from "../api-keys/authenticate.ts";
import { appliedMigrations, requiredMigrations } from "../db/schema-version.ts";
import { createOutageGuard } from "../instance/outage.ts";
import { metricsResponse } from "../metrics/exposition.ts";
import { getMetrics } from "../metrics/read.ts";
import { rethrowSafely } from "../operation.ts";
import { isProblem, Problem } from "../problem.ts";
import type { Runtime } from "../runtime.ts";
import { createInboundHandler, inboundRoute } from "./inbound.ts";
import { createInputReader } from "./input.ts";
import { openApiDocument } from "./openapi.ts";
import { createRateLimiter } from "./rate-limit.ts";
import { jsonResponse, problemResponse } from "./respond.ts";
import { basePath, pathFields, type Route, route } from "./route.ts";
import { allRoutes } from "./routes/all.ts";

/** The REST API. A route is one handler behind little middleware, since publishing pays for each layer on every event. */
export function createApi(runtime: Runtime, routes: Route[] = allRoutes) {
  const app = new Hono({ strict: false }).basePath(basePath);
  const { corsOrigins } = runtime.settings;
  if (corsOrigins.length > 0) {
    app.use(
      cors({ origin: corsOrigins.includes("*") ? "*" : corsOrigins, exposeHeaders: ["Retry-After"], maxAge: 600 }),
    );
  }

  const unlessDatabaseIsAway = createOutageGuard(runtime.db.sql);
  app.use((_, next) => unlessDatabaseIsAway(next()));

  let document: object | undefined;
  app.get("/health", () => jsonResponse({ status: "ok" }));
  app.get("/ready", () => readiness(runtime));
  app.get("/openapi.json", () => {
    document ??= openApiDocument(routes);
    return jsonResponse(document);
  });

  app.post(toHonoPath(inboundRoute), createInboundHandler(runtime));
  const handlerFor = createHandlers(runtime);
  app.get("/metrics", handlerFor(route("get", "/metrics", getMetrics), metricsResponse));
  for (const route of routes) app.on(route.method, toHonoPath(route.path), handlerFor(route));

  app.notFound(({ req }) => {
    const serves = (method: string) => app.router.match(method, req.path)[0].some(([[, at]]) => at.method === method);
    const allowed = ["GET", "POST", "PATCH", "DELETE"].filter(serves).join(", ");
    if (!allowed) return problemResponse(new Problem("not_found", `No such route. See ${basePath}/openapi.json.`));
    return problemResponse(new Problem("method_not_allowed", `This route takes ${allowed}.`), { allow: allowed });
  });

  app.onError((error, { req }) => {
    if (isProblem(error)) return problemResponse(error, error.status === 503 ? { "retry-after": "1" } : {});
    runtime.log.error({ error, method: req.method, path: req.path }, "A request failed");
    return problemResponse(new Problem("internal_error", "Hookwell failed unexpectedly. Its log has the cause."));
  });
  return app;
}

function toHonoPath(path: string): string {
  return path.replace(/\{(\w+)\}/g, ":$1");
}

function createHandlers(runtime: Runtime): (route: Route, respond?: typeof jsonResponse) => Handler {
  const authenticate = createAuthenticator(runtime);
  const secondsToWait = createRateLimiter(runtime);

  return (route, respond = jsonResponse) => {
    const readInput = createInputReader(route);
    return async ({ req }) => {
      const key = /^bearer +(.+)$/i.exec(req.header("authorization") ?? "")?.[1];
      const principal = key && (await authenticate(key));
      if (!principal) {
        const reason = key
          ? "This API key is unknown, expired or revoked."
          : "Send the header Authorization: Bearer <key>.";
        return problemResponse(new Problem("unauthenticated", reason), { "www-authenticate": "Bearer" });
      }

      const wait = secondsToWait(principal.actor, runtime.settings.apiRequestsPerMinute);
      if (wait > 0) {
        const reason = `This key is over its limit of ${runtime.settings.apiRequestsPerMinute} requests a minute.`;
        return problemResponse(new Problem("rate_limited", reason), { "retry-after": String(wait) });
      }

      const input = await readInput(req);
      try {
        return respond(await route.operation.call(runtime, principal, input, req.raw), route.status);
      } catch (error) {
        throw malformedPath(error, route) ?? error;
      }
    };
  };
}

/** An id in the path that is not even well formed names nothing. */
function malformedPath(error: unknown, route: Route): Problem | undefined {
  const fault = isProblem(error) && error.errors.find(({ path }) => pathFields(route).includes(path));
  return fault ? new Problem("not_found", `Nothing has this ${fault.path}. ${fault.message}`) : undefined;
}

async function readiness({ db }: Runtime): Promise<Response> {
  if ((await appliedMigrations(db.sql).catch(rethrowSafely)) < requiredMigrations) {
    throw new Problem("database_unavailable", "The database is not migrated. Run: hookwell migrate");
  }
  return jsonResponse({ status: "ok" });
}
