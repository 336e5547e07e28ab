import { type ErrorCode, explainFailure } from "@/lib/egress/failures.ts";

interface FailureProps {
  errorCode: ErrorCode;
  httpStatus: number | null;
}

/** A few words for a table: "HTTP 503", "Connection refused". */
export function nameFailure({ errorCode, httpStatus }: FailureProps): string {
  if (httpStatus !== null) return `HTTP ${httpStatus}`;
  return errorCode.replaceAll("_", " ").replace(/^(tls|dns|http|.)/, (start) => start.toUpperCase());
}

export function Failure(failure: FailureProps) {
  return (
    <span title={explainFailure(failure.errorCode, failure.httpStatus)} className="relative">
      {nameFailure(failure)}
    </span>
  );
}
