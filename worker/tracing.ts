import { propagation, ROOT_CONTEXT, SpanKind, SpanStatusCode, type Tracer, trace } from "@opentelemetry/api";
import { version } from "../lib/version.ts";
import type { Requester } from "./deliver/request.ts";

export interface TracedEndpoint {
  id: string;
  tenantId: string;
  url: string | null;
}

export interface Tracing {
  wrap(requester: Requester, endpoint: TracedEndpoint): Requester;
  /** Exports the spans that are still waiting. */
  stop(): Promise<void>;
}

/** With no exporter, the SDK is never loaded, and the publisher's context passes through as it is. */
const passThrough: Tracing = {
  wrap: (requester) => (claim) => requester(claim, claim.traceparent ? ["traceparent", claim.traceparent] : undefined),
  stop: async () => {},
};

export async function startTracing(): Promise<Tracing> {
  if (!isSwitchedOn()) return passThrough;
  const [{ BatchSpanProcessor, NodeTracerProvider }, { OTLPTraceExporter }, resources] = await Promise.all([
    import("@opentelemetry/sdk-trace-node"),
    import("@opentelemetry/exporter-trace-otlp-proto"),
    import("@opentelemetry/resources"),
  ]);
  const provider = new NodeTracerProvider({
    resource: resources
      .resourceFromAttributes({ "service.name": "hookwell", "service.version": version })
      .merge(resources.detectResources({ detectors: [resources.envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  // For its W3C propagator. No context is ever made active.
  provider.register({ contextManager: null });
  const tracer = provider.getTracer("hookwell", version);
  return { wrap: (requester, endpoint) => traced(tracer, requester, endpoint), stop: () => provider.shutdown() };
}

function isSwitchedOn(): boolean {
  const read = (name: string) => process.env[`OTEL_${name}`]?.trim().toLowerCase();
  if (read("SDK_DISABLED") === "true") return false;
  const exporters = read("TRACES_EXPORTER");
  if (exporters) return exporters.includes("otlp");
  return Boolean(read("EXPORTER_OTLP_ENDPOINT") || read("EXPORTER_OTLP_TRACES_ENDPOINT"));
}

function traced(tracer: Tracer, requester: Requester, { id, tenantId, url }: TracedEndpoint): Requester {
  // A URL's path and query may hold a token, so only its host is recorded.
  const shared = {
    "http.request.method": "POST",
    "server.address": url ? new URL(url).hostname : undefined,
    "webhook.endpoint.id": id,
    "webhook.tenant.id": tenantId,
  };
  return async (claim) => {
    const publisher = propagation.extract(ROOT_CONTEXT, { traceparent: claim.traceparent ?? undefined });
    const attributes = {
      ...shared,
      "webhook.event.id": claim.eventId,
      "webhook.event.type": claim.eventType,
      "webhook.delivery.id": claim.deliveryId,
      "webhook.attempt": claim.number,
    };
    const span = tracer.startSpan("webhook attempt", { kind: SpanKind.CLIENT, attributes }, publisher);
    const headers: Record<string, string> = {};
    propagation.inject(trace.setSpan(ROOT_CONTEXT, span), headers);

    const result = await requester(claim, Object.entries(headers).flat());
    const { httpStatus, errorCode } = result.exchange;
    if (httpStatus) span.setAttribute("http.response.status_code", httpStatus);
    if (errorCode) span.setAttribute("error.type", errorCode).setStatus({ code: SpanStatusCode.ERROR });
    span.end();
    return result;
  };
}
