import { isSpanContextValid, trace } from "@opentelemetry/api";

/** The application's active span in W3C form. With no OpenTelemetry SDK registered there is none. */
export function activeTraceparent(): string | undefined {
  const span = trace.getActiveSpan()?.spanContext();
  if (!span || !isSpanContextValid(span)) return undefined;
  return `00-${span.traceId}-${span.spanId}-0${span.traceFlags & 1}`;
}
