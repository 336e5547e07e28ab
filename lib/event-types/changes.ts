import { isDeepStrictEqual } from "node:util";

interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: unknown[];
  [keyword: string]: unknown;
}

const annotations = ["$schema", "$id", "$comment", "title", "description", "examples", "default", "deprecated"];
const compared = ["type", "properties", "required", "items", "enum"];

/** How a new schema does more than add optional fields and values, which could break a publisher or a receiver. */
export function breakingChanges(before: Schema, after: Schema, path = "data"): string[] {
  const changes: string[] = [];
  const typesOf = ({ type = "anything" }: Schema) => [type].flat().sort().join(" or ");
  if (typesOf(before) !== typesOf(after)) changes.push(`${path} was ${typesOf(before)} and is now ${typesOf(after)}.`);

  const isKept = (value: unknown) => after.enum?.some((other) => isDeepStrictEqual(value, other));
  if (after.enum && !before.enum?.every(isKept)) changes.push(`${path} allows fewer values.`);

  for (const keyword of new Set([...Object.keys(before), ...Object.keys(after)])) {
    if (annotations.includes(keyword) || compared.includes(keyword)) continue;
    if (!isDeepStrictEqual(before[keyword], after[keyword])) changes.push(`${path} has a different ${keyword}.`);
  }
  if (before.items || after.items) changes.push(...breakingChanges(before.items ?? {}, after.items ?? {}, `${path}.*`));
  return [...changes, ...fieldChanges(before, after, path)];
}

function fieldChanges(before: Schema, after: Schema, path: string): string[] {
  const [oldFields, newFields] = [before, after].map(({ properties = {} }) => new Map(Object.entries(properties)));
  const names = new Set([...(oldFields?.keys() ?? []), ...(before.required ?? []), ...(after.required ?? [])]);
  return [...names].flatMap((name) => {
    const at = `${path}.${name}`;
    const [was, is] = [oldFields?.get(name), newFields?.get(name)];
    if (was && !is) return [`${at} was removed.`];
    const isRequired = after.required?.includes(name) ?? false;
    const isSame = isRequired === (before.required?.includes(name) ?? false);
    return [
      ...(isSame ? [] : [`${at} is ${isRequired ? "now" : "no longer"} required.`]),
      ...(was && is ? breakingChanges(was, is, at) : []),
    ];
  });
}
