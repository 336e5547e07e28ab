import { basePath, hasBody, pathFields, type Route } from "../api/route.ts";
import { allRoutes } from "../api/routes/all.ts";
import { parseInput } from "../input.ts";
import { stringify } from "../json/raw.ts";
import type { Input } from "../library/methods.ts";
import type { Operation } from "../operation.ts";
import { invalidField } from "../problem.ts";

export interface ApiRequest {
  method: string;
  path: string;
  body?: string;
}

/** Spreads an operation's input over the path, and the query or body, of its route. */
export function toRequest(operation: Operation, input: Input): ApiRequest {
  // Checked here too, since a URL cannot tell null from "null", and a bad id could name another route.
  const checked = parseInput(operation.input, input);
  const route = routeFor(operation, checked);
  const method = route.method.toUpperCase();
  const path = basePath + route.path.replace(/\{(\w+)\}/g, (_, field) => toSegment(field, checked[field]));
  const others = Object.entries(input).filter(
    ([field, value]) => value !== undefined && !pathFields(route).includes(field),
  );
  if (hasBody(route)) return { method, path, body: stringify(Object.fromEntries(others)) };

  const query = new URLSearchParams(others.flatMap(([field, value]) => (value === null ? [] : [[field, `${value}`]])));
  return { method, path: query.size > 0 ? `${path}?${query}` : path };
}

/** Of an operation's routes, the one that has the most of the input in its path. */
function routeFor(operation: Operation, input: Input): Route {
  const routes = allRoutes
    .filter((route) => route.operation === operation)
    .sort((a, b) => pathFields(b).length - pathFields(a).length);
  return routes.find((route) => pathFields(route).every((field) => input[field] != null)) ?? (routes.at(-1) as Route);
}

function toSegment(field: string, value: unknown): string {
  const text = String(value ?? "");
  // A URL drops these, so that the request would act on the resource above.
  if (/^\.{0,2}$/.test(text)) throw invalidField(field, "Required.");
  return encodeURIComponent(text);
}
