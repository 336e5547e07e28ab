import { type Logger, pino } from "pino";
import { driverError, errorCode } from "./db/errors.ts";

export type Log = Logger;

/** Only these fields: a database error's others, such as `detail`, can quote a row. */
function describeError(error: unknown) {
  const cause = driverError(error);
  if (!(cause instanceof Error)) return { message: String(cause) };
  return { name: cause.name, message: cause.message, code: errorCode(cause), stack: cause.stack };
}

/** JSON lines on standard output. Pass a failure as `{ error }`. */
export function createLog(level: string): Log {
  return pino({
    level,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    serializers: { error: describeError },
  });
}
