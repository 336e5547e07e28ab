import type { Handler } from "hono";
import { inboundPath } from "../inbound/kind.ts";
import { createReceiver, Rejection } from "../inbound/receive.ts";
import type { Runtime } from "../runtime.ts";
import { readBytes } from "./body.ts";
import { jsonResponse, problemResponse } from "./respond.ts";

/** The one route that writes with no API key: a request proves itself by its source's scheme. */
export const inboundRoute = `${inboundPath}/{sourceId}`;

export function createInboundHandler(runtime: Runtime): Handler {
  const receive = createReceiver(runtime);
  return async ({ req }) => {
    try {
      const { status, body } = await receive(req.param("sourceId") ?? "", {
        header: (name) => req.header(name),
        query: (name) => req.query(name),
        readBody: (maxBytes) => readBytes(req, maxBytes),
      });
      return body ? jsonResponse(body, status) : new Response(null, { status });
    } catch (error) {
      if (!(error instanceof Rejection && error.retryAfterSeconds)) throw error;
      return problemResponse(error, { "retry-after": String(error.retryAfterSeconds) });
    }
  };
}
