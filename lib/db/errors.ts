import { Problem } from "../problem.ts";

/** Drizzle wraps the driver's error in one whose message lists the query's parameters, which must never be shown. */
export function driverError(error: unknown): unknown {
  return error instanceof Error && "params" in error && error.cause ? error.cause : error;
}

/** The SQLSTATE of a server's error, or the code of a connection's. */
export function errorCode(error: unknown): string | undefined {
  const cause = driverError(error);
  return cause instanceof Error && "code" in cause ? String(cause.code) : undefined;
}

export function violates(error: unknown, constraint: string): boolean {
  const cause = driverError(error);
  return cause instanceof Error && "constraint_name" in cause && cause.constraint_name === constraint;
}

// Classes 08 (connection), 53 (resources) and 57 (shutdown, timeout), a read-only standby, a transaction that ran
// out of time, a lock that was not granted, then the driver's and the operating system's codes.
const unavailable =
  /^(08...|53...|57...|25006|25P0[34]|55P03|CONNECT(ION)?_\w+|(QUEUE|QUERY)_TIMEOUT|CANCEL_UNANSWERED|ECONN\w+|ETIMEDOUT|EPIPE|E(HOST|NET)(UNREACH|DOWN)|ENOTFOUND|EAI_AGAIN)$/;

/** Whether the same statement may well succeed later. */
export function isUnavailable(error: unknown): boolean {
  return unavailable.test(errorCode(error) ?? "") || failedToConnect(driverError(error));
}

/** Whatever the code: a stopped server's Unix socket gives `ENOENT`, which elsewhere means any missing file. */
function failedToConnect(error: unknown): boolean {
  return error instanceof Error && "syscall" in error && error.syscall === "connect";
}

export function databaseUnavailable(): Problem {
  return new Problem("database_unavailable", "The database did not answer. Try again.");
}
