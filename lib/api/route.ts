import type { Operation } from "../operation.ts";

export const basePath = "/api/v1";

type Method = "get" | "post" | "patch" | "delete";

interface RouteOptions {
  /** The status of a success. With 204 the operation's output is not sent. */
  status?: number;
  /** Paths into the body, such as `data` or `events.*.data`, whose JSON text is kept as it came. */
  rawFields?: string[];
  /** Input fields that may come as a header instead, by the header's name. */
  headerFields?: Record<string, string>;
  maxBodyBytes?: number;
}

export interface Route<Called extends Operation = Operation> extends Required<RouteOptions> {
  method: Method;
  /** Below `basePath`, with input fields in braces: `/tenants/{tenantId}/endpoints`. */
  path: string;
  operation: Called;
}

/** Offers an operation over REST. Its input is the path's parameters, the query and the body, merged. */
export function route<Called extends Operation>(
  method: Method,
  path: string,
  operation: Called,
  { status = 200, rawFields = [], headerFields = {}, maxBodyBytes = 256 * 1024 }: RouteOptions = {},
): Route<Called> {
  return { method, path, operation, status, rawFields, headerFields, maxBodyBytes };
}

export function hasBody({ method }: Route): boolean {
  return method === "post" || method === "patch";
}

export function pathFields({ path }: Route): string[] {
  return path.match(/(?<=\{)\w+/g) ?? [];
}
