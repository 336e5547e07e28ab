import { nameFailure } from "@/components/deliveries/failure-name.ts";
import { type ErrorCode, explainFailure } from "@/lib/egress/failures.ts";

interface FailureProps {
  errorCode: ErrorCode;
  httpStatus: number | null;
}

export function Failure(failure: FailureProps) {
  return (
    <span title={explainFailure(failure.errorCode, failure.httpStatus)} className="relative">
      {nameFailure(failure)}
    </span>
  );
}
