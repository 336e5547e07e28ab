/** Every code that a caller can be given, with its HTTP status. Codes are stable; messages are not. */
const statusByCode = {
  invalid_json: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  already_exists: 409,
  idempotency_conflict: 409,
  delivery_finished: 409,
  delivery_unfinished: 409,
  invalid_state: 409,
  limit_reached: 409,
  schema_not_additive: 409,
  too_large: 413,
  invalid_input: 422,
  rate_limited: 429,
  internal_error: 500,
  database_unavailable: 503,
} as const;

export type ProblemCode = keyof typeof statusByCode;

export interface FieldError {
  /** A dotted path into the input, such as `events.3.type`. Empty for the input as a whole. */
  path: string;
  message: string;
}

/** A refusal whose message is safe to show to the caller. Anything else that is thrown is a fault of ours. */
export class Problem extends Error {
  override readonly name = "Problem";
  readonly status: (typeof statusByCode)[ProblemCode];

  constructor(
    readonly code: ProblemCode,
    message: string,
    readonly errors: FieldError[] = [],
  ) {
    super(message);
    this.status = statusByCode[code];
  }
}

/** Next.js bundles its own copy of this module, so `instanceof` would miss a problem from the other copy. */
export function isProblem(error: unknown): error is Problem {
  return error instanceof Error && error.name === "Problem";
}

export function invalidFields(errors: FieldError[]): Problem {
  const summary = errors.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join(" ");
  return new Problem("invalid_input", summary, errors);
}

export function invalidField(path: string, message: string): Problem {
  return invalidFields([{ path, message }]);
}

export function notFound(noun: string): Problem {
  return new Problem("not_found", `No such ${noun}.`);
}

/** Something that whoever runs Hookwell must mend. The command prints the message alone, with no stack. */
export class SetupError extends Error {
  override readonly name = "SetupError";
}
