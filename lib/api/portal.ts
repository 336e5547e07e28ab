import { Hono, type HonoRequest } from "hono";
import { portalOperations } from "../access/portal.ts";
import * as operations from "../library/operations.ts";
import type { Operation } from "../operation.ts";
import { principalOfSession, redeemLink } from "../portal/sessions.ts";
import { isProblem, Problem } from "../problem.ts";
import type { Runtime } from "../runtime.ts";
import { readBody } from "./body.ts";
import { createRateLimiter } from "./rate-limit.ts";
import { problemResponse } from "./respond.ts";
import { allRoutes } from "./routes/all.ts";

/** Ten times what an open page asks for. */
const requestsPerMinute = 600;

/**
 * What the portal's pages call: `POST /api/portal/listEndpoints` and so on, by the library's names, with the input as
 * the body. The token comes as a header, never a cookie, so it works in any frame and no other site can send it.
 */
export function createPortalApi(runtime: Runtime) {
  const app = new Hono().basePath("/api/portal");
  const secondsToWait = createRateLimiter(runtime);

  app.post("/session", async ({ req }) => {
    const session = await redeemLink(runtime, tokenOf(req));
    if (!session) throw new Problem("unauthenticated", "This link has expired, or was used already.");
    return reply(session);
  });

  for (const [method, operation] of Object.entries<Operation>(operations)) {
    const route = allRoutes.find((route) => route.operation === operation);
    if (!route || !portalOperations[operation.name]) continue;
    app.post(`/${method}`, async ({ req }) => {
      const principal = await principalOfSession(runtime, tokenOf(req));
      if (!principal) throw new Problem("unauthenticated", "This session has ended.");
      const wait = secondsToWait(`portal:${principal.tenantId}`, requestsPerMinute);
      if (wait > 0) throw new Problem("rate_limited", `Too many requests. Try again in ${wait} s.`);
      return reply(await operation.call(runtime, principal, { ...(await readBody(req, route)) }));
    });
  }

  app.notFound(() => problemResponse(new Problem("not_found", "The portal has no such route.")));
  app.onError((error, { req }) => {
    if (isProblem(error)) return problemResponse(error);
    runtime.log.error({ error, path: req.path }, "A portal request failed");
    return problemResponse(new Problem("internal_error", "Something failed unexpectedly. Try again."));
  });
  return app;
}

function tokenOf(request: HonoRequest): string {
  return request.header("authorization")?.replace(/^Bearer /, "") ?? "";
}

/** A `RawJson` goes as `{text}`, so that the browser's parser cannot round its numbers. */
function reply(body: unknown): Response {
  return Response.json(body, { headers: { "cache-control": "no-store" } });
}
