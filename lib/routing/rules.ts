import type { subscription } from "../db/schema/endpoints.ts";
import type { SourceRules } from "../event-types/catalogue.ts";
import { rowOf } from "../filters/compile.ts";
import { type ExactValue, parseExact } from "../json/exact.ts";
import { compileShape } from "../shaping/compile.ts";
import { rewriteMembers } from "../shaping/prune.ts";
import { compileTimedFilter } from "./timed-filter.ts";

export type RuleSettings = Pick<
  typeof subscription.$inferSelect,
  "filter" | "detail" | "includeFields" | "excludeFields" | "lockKeys"
>;

export type Shape = NonNullable<ReturnType<typeof compileShape>>;

/** Which events a subscription lets through, and how much of each. */
export interface Rules {
  filter: ReturnType<typeof compileTimedFilter> | null;
  shape: Shape | null;
  lockKeys: RuleSettings["lockKeys"];
  /** Shaping by an admin that a customer's subscription starts from. Its filter sees no more than these leave. */
  bounds?: Shape[];
}

export function compileRules(settings: Partial<RuleSettings>): Rules {
  const { filter, detail = "full", includeFields = null, excludeFields = null, lockKeys = null } = settings;
  const shape = compileShape({ detail, includeFields, excludeFields });
  return { filter: filter ? compileTimedFilter(filter) : null, shape, lockKeys };
}

/** An event's data, parsed when first needed and then shared by all of its routes. */
export class Payload {
  #value: ExactValue | undefined;

  constructor(readonly text: string) {}

  get value(): ExactValue {
    this.#value ??= parseExact(this.text);
    return this.#value;
  }
}

/** What the rules let through: the same payload if that is all of it, and undefined if the event does not match. */
export function passThrough(rules: Rules, payload: Payload, source: SourceRules | undefined): Payload | undefined {
  const kind = source?.kind === "table" ? "row" : "plain";
  let passed = source?.lockColumns.length ? unlock(payload, source.lockColumns, rules.lockKeys) : payload;
  if (!passed) return undefined;
  for (const bound of rules.bounds ?? []) passed = new Payload(bound(passed.value, kind));
  if (rules.filter && !rules.filter(passed.value, kind)) return undefined;
  return rules.shape ? new Payload(rules.shape(passed.value, kind)) : passed;
}

/** A row that has just moved behind the keys' lock comes without its old version, which they did not open. */
function unlock(payload: Payload, columns: string[], keys: Rules["lockKeys"]): Payload | undefined {
  const opens = (row: ExactValue) =>
    columns.every((column) => {
      const value = row.get(column);
      if (!keys || !Object.hasOwn(keys, column) || !value || value.kind === "null") return false;
      return keys[column]?.includes(value.content);
    });
  if (!opens(rowOf(payload.value))) return undefined;
  const oldRecord = payload.value.get("oldRecord");
  if (oldRecord?.kind !== "object" || opens(oldRecord)) return payload;
  return new Payload(rewriteMembers(payload.value, ({ name, value }) => (name === "oldRecord" ? "null" : value.text)));
}
