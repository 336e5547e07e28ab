import type { HonoRequest } from "hono";
import { invalidField } from "../problem.ts";
import { readBody } from "./body.ts";
import { type JsonSchema, propertiesOf, toJsonSchema } from "./json-schema.ts";
import { hasBody, type Route } from "./route.ts";

type Input = Record<string, unknown>;

/** Gathers an operation's input from a request's body, path, query and headers. The operation checks it. */
export function createInputReader(route: Route): (request: HonoRequest) => Promise<Input> {
  const fields = new Map(Object.entries(propertiesOf(toJsonSchema(route.operation.input, "input"))));
  const headerFields = Object.entries(route.headerFields);

  return async (request) => {
    const input = (hasBody(route) ? await readBody(request, route) : {}) as Input;
    for (const [field, value] of Object.entries(request.param())) add(input, field, value, "the path");
    if (request.url.includes("?")) {
      for (const [field, texts] of Object.entries(request.queries())) {
        add(input, field, fromQuery(texts, fields.get(field) ?? {}), "the query");
      }
    }
    for (const [header, field] of headerFields) add(input, field, request.header(header), `the ${header} header`);
    return input;
  };
}

function add(input: Input, field: string, value: unknown, source: string): void {
  if (value === undefined) return;
  const earlier = Object.hasOwn(input, field) ? input[field] : undefined;
  if ((earlier ?? value) !== value) throw invalidField(field, `Is also given in ${source}, with another value.`);
  input[field] = value;
}

/** A list comes as a repeated parameter or with commas. What does not convert is left for the operation to refuse. */
function fromQuery(texts: string[], schema: JsonSchema): unknown {
  const forms = schema.anyOf ?? [schema];
  const list = forms.find(({ type }) => type === "array");
  if (list) return texts.flatMap((text) => text.split(",")).map((text) => fromText(text, [list.items as JsonSchema]));
  const values = texts.map((text) => fromText(text, forms));
  return values.length === 1 ? values[0] : values;
}

function fromText(text: string, forms: JsonSchema[]): unknown {
  const types = forms.flatMap(({ type }) => type);
  if ((types.includes("integer") || types.includes("number")) && /^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  if (types.includes("boolean") && /^(true|false)$/.test(text)) return text === "true";
  return text;
}
