import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { type FieldError, invalidField } from "../problem.ts";
import { Breaker } from "../routing/breaker.ts";
import { withinMs } from "../routing/watchdog.ts";

/** Says what is wrong with an event's data, by a path that starts at `data`. It never quotes a value. */
export type Validator = (data: string) => FieldError | undefined;

const checkLimitMs = 250;
const compileLimitMs = 3000;

/** Without these keywords a check's time is bounded by the sizes of schema and data, and needs no watchdog. */
const mayRunLong = /"(pattern|patternProperties|format|uniqueItems|\$ref|\$dynamicRef|\$recursiveRef)"/;

const tooSlow = { path: "data", message: "Took too long to check against its type's schema." };
const endless = { path: "data", message: "Could not be checked: its type's schema refers to itself without end." };

/** Throws a problem with the `schema` field if the text is no schema that can be used. */
export function compileSchema(text: string): Validator {
  const schema = JSON.parse(text);
  const validate = compile(schema);
  const needsWatchdog = mayRunLong.test(JSON.stringify(schema));
  const breaker = new Breaker();

  const validator: Validator = (data) => {
    if (breaker.isOpen) return tooSlow;
    const value = JSON.parse(data);
    try {
      const isValid = needsWatchdog ? withinMs(checkLimitMs, () => validate(value)) : validate(value);
      breaker.record({ timedOut: false });
      return isValid ? undefined : toFieldError(validate.errors?.at(-1));
    } catch (error) {
      if (error instanceof RangeError) return endless;
      breaker.record({ timedOut: true });
      return tooSlow;
    }
  };
  if (["null", "{}", "[]"].some((probe) => validator(probe) === endless)) {
    throw invalidField("schema", "Refers to itself without end.");
  }
  return validator;
}

function compile(schema: { $schema?: unknown }): ValidateFunction {
  if (typeof schema !== "object" || Array.isArray(schema))
    throw invalidField("schema", "Must be a JSON Schema object.");
  // An instance for each schema, so that one cannot refer to another's `$id`. With no loader, nothing is fetched.
  const Dialect = String(schema.$schema).includes("draft-07") ? Ajv : Ajv2020;
  const ajv = new Dialect({ strict: false, logger: false, ownProperties: true, inlineRefs: false });
  formats.default(ajv);
  try {
    // An asynchronous validator would answer every event with a promise, which passes for a yes.
    return withinMs(compileLimitMs, () => ajv.compile({ ...schema, $async: false } as object));
  } catch (error) {
    const reason = String((error as Error).message).slice(0, 300);
    throw invalidField("schema", `Must be a self-contained JSON Schema of draft 2020-12 or 7: ${reason}`);
  }
}

function toFieldError(error: ErrorObject | undefined): FieldError {
  const { missingProperty, additionalProperty, unevaluatedProperty } = error?.params ?? {};
  const unknown = additionalProperty ?? unevaluatedProperty;
  const steps = (error?.instancePath ?? "").split("/").slice(1);
  const names = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  // As JSON would write it, since a name may hold a NUL and a set-aside event's reason is stored as text.
  const path = JSON.stringify(["data", ...names, missingProperty ?? unknown ?? []].flat().join(".")).slice(1, -1);
  const fault = JSON.stringify(error?.message ?? "is invalid").slice(1, -1);
  const sentence = `${fault.charAt(0).toUpperCase()}${fault.slice(1)}.`;
  return { path: path.slice(0, 500), message: missingProperty ? "Required." : unknown ? "Unknown field." : sentence };
}
