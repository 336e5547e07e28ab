import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { receiptSchema } from "../events/new-event.ts";
import { metricsContentType } from "../metrics/exposition.ts";
import { getMetrics } from "../metrics/read.ts";
import { version } from "../version.ts";
import { inboundRoute } from "./inbound.ts";
import { type JsonSchema, propertiesOf, toJsonSchema } from "./json-schema.ts";
import { problemContentType, problemSchema } from "./respond.ts";
import { basePath, hasBody, pathFields, type Route } from "./route.ts";

const openRoutes = {
  "/health": { operationId: "instance.health", summary: "Tell whether this process is alive" },
  "/ready": { operationId: "instance.ready", summary: "Tell whether the database answers and is migrated" },
  "/openapi.json": { operationId: "instance.openapi", summary: "Get this document" },
};

/** OpenAPI 3.1, from the schemas that the operations check their input with. */
export function openApiDocument(routes: Route[]): object {
  const schemas: Record<string, unknown> = {};

  /** Moves the schemas that have an id to the document's components. */
  const convert: typeof toJsonSchema = (schema, io) => {
    // Wrapped, because zod leaves the outermost schema in place even when it has an id.
    const text = JSON.stringify(toJsonSchema(z.object({ schema }), io));
    const wrapper: JsonSchema = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/'));
    Object.assign(schemas, wrapper.$defs);
    return propertiesOf(wrapper).schema ?? {};
  };

  const problem = { $ref: "#/components/responses/Problem" };
  const paths: Record<string, Record<string, object>> = {};
  for (const [path, about] of Object.entries(openRoutes)) {
    const responses = { 200: success(200, { type: "object" }), default: problem };
    paths[path] = { get: { ...about, tags: ["instance"], security: [], responses } };
  }
  paths[inboundRoute] = { post: describeInbound(convert(receiptSchema, "output"), problem) };
  paths["/metrics"] = { get: describeMetrics(problem) };
  for (const route of routes) {
    const { name, summary, input, output } = route.operation;
    paths[route.path] = {
      ...paths[route.path],
      [route.method]: {
        operationId: operationIdOf(route, routes),
        summary,
        description: describeAccess(route.operation),
        tags: name.split(".", 1),
        ...describeRequest(route, convert(input, "input")),
        responses: { [route.status]: success(route.status, convert(output, "output")), default: problem },
      },
    };
  }

  const problemContent = { [problemContentType]: { schema: convert(problemSchema, "output") } };
  return {
    openapi: "3.1.0",
    info: { title: "Hookwell", version, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: basePath }],
    security: [{ apiKey: [] }],
    paths,
    components: {
      securitySchemes: { apiKey: { type: "http", scheme: "bearer" } },
      responses: { Problem: { description: "A refusal or a fault", content: problemContent } },
      schemas,
    },
  };
}

/** An operation that is offered on two routes needs two ids. */
function operationIdOf(route: Route, routes: Route[]): string {
  const { name } = route.operation;
  const twins = routes.filter(({ operation }) => operation === route.operation);
  const plain = twins.find((twin) => pathFields(twin).includes("tenantId"));
  if (plain) return route === plain ? name : `${name}.unscoped`;
  return route === twins[0] ? name : `${name}.${route.method}`;
}

function describeAccess({ permission, instanceOnly }: Route["operation"]): string {
  return `Needs \`${permission}\`${instanceOnly ? " on the whole instance" : ""}.`;
}

function describeMetrics(problem: object) {
  return {
    operationId: getMetrics.name,
    summary: getMetrics.summary,
    description: describeAccess(getMetrics),
    tags: ["instance"],
    responses: {
      200: { description: "The metrics", content: { [metricsContentType]: { schema: { type: "string" } } } },
      default: problem,
    },
  };
}

function describeInbound(receipt: JsonSchema, problem: object) {
  const answeredOtherwise = "A duplicate, with its receipt; a request from Slack; or an event of this instance's own";
  return {
    operationId: "source.receive",
    summary: "Take a third party's webhook, or a CloudEvent",
    description: "Needs the signature or the token of the source's scheme, and no API key.",
    tags: ["source"],
    security: [],
    parameters: [{ name: "sourceId", in: "path", required: true, schema: { type: "string" } }],
    requestBody: { content: { "*/*": {} } },
    responses: { 200: { description: answeredOtherwise }, 202: success(202, receipt), default: problem },
  };
}

function success(status: number, schema: JsonSchema) {
  const content = status === 204 ? undefined : { "application/json": { schema } };
  return { description: STATUS_CODES[status], content };
}

function describeRequest(route: Route, input: JsonSchema) {
  const fields = propertiesOf(input);
  const inPath = pathFields(route);
  const others = Object.entries(fields).filter(([name]) => !inPath.includes(name));
  const required = input.required?.filter((name) => !inPath.includes(name)) ?? [];

  const parameters = [
    ...inPath.map((name) => ({ name, in: "path", required: true, schema: fields[name] })),
    ...Object.entries(route.headerFields).map(([name, field]) => ({ name, in: "header", schema: fields[field] })),
  ];
  if (!hasBody(route)) {
    const query = others.map(([name, schema]) => ({ name, in: "query", required: required.includes(name), schema }));
    return { parameters: [...parameters, ...query] };
  }
  if (others.length === 0) return { parameters };
  const schema = { ...input, properties: Object.fromEntries(others), required };
  return { parameters, requestBody: { required: required.length > 0, content: { "application/json": { schema } } } };
}
