import type { FieldError } from "@/lib/problem.ts";

export interface Refusal {
  ok: false;
  status: number;
  message: string;
  errors: FieldError[];
}

export type ActionResult<Data> = { ok: true; data: Data } | Refusal;

/** For a request that failed on the way, or was answered by a proxy's error page. */
export const unanswered: Refusal = {
  ok: false,
  status: 503,
  message: "The server did not answer. Try again.",
  errors: [],
};

/** Copies only these fields, since an `Error` cannot be sent to the browser. */
export function refusalOf({ status, message, errors }: Omit<Refusal, "ok">): Refusal {
  return { ok: false, status, message, errors };
}

/** A refusal that a form shows at one field. */
export function refusalAt(path: string, message: string, status = 422): Refusal {
  return { ok: false, status, message, errors: [{ path, message }] };
}

/** For a query, which fails by throwing. */
export function dataOf<Data>(result: ActionResult<Data>): Data {
  if (result.ok) return result.data;
  throw new Error(result.message);
}
