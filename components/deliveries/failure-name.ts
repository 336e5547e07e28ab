import type { ErrorCode } from "@/lib/egress/failures.ts";

/** A few words for a table: "HTTP 503", "Connection refused". */
export function nameFailure({ errorCode, httpStatus }: { errorCode: ErrorCode; httpStatus: number | null }): string {
  if (httpStatus !== null) return `HTTP ${httpStatus}`;
  return errorCode.replaceAll("_", " ").replace(/^(tls|dns|http|.)/, (start) => start.toUpperCase());
}
