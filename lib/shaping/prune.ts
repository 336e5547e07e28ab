import type { ExactValue, Member } from "../json/exact.ts";

/** Writes an object with each member's value replaced by the text that `rewrite` gives, or left out for undefined. */
export function rewriteMembers(object: ExactValue, rewrite: (member: Member) => string | undefined): string {
  const kept: string[] = [];
  for (const member of object.members) {
    const text = rewrite(member);
    if (text !== undefined) kept.push(`${member.nameText}:${text}`);
  }
  return `{${kept.join(",")}}`;
}

export function rewriteItems(
  array: ExactValue,
  rewrite: (item: ExactValue, index: number) => string | undefined,
): string {
  return `[${array.items.flatMap((item, index) => rewrite(item, index) ?? []).join(",")}]`;
}

/** The paths that still apply at some depth. `include` is null once everything there is wanted. */
export interface Selection {
  include: readonly string[] | null;
  exclude: readonly string[];
}

/** The text of what the selection keeps of a value, or undefined when it keeps none of it. */
export function prune(value: ExactValue, selection: Selection | undefined): string | undefined {
  if (!selection) return undefined;
  if (selection.include === null && selection.exclude.length === 0) return value.text;
  switch (value.kind) {
    case "object":
      return rewriteMembers(value, (member) => prune(member.value, selectMember(selection, member.name)));
    case "array":
      return rewriteItems(value, (item, index) => prune(item, selectItem(selection, index)));
    default:
      return selection.include === null ? value.text : undefined;
  }
}

/** What applies inside the named member, or undefined when the member is left out whole. */
export function selectMember(selection: Selection, name: string): Selection | undefined {
  return descend(selection, name, (paths) => pathsBelow(paths, name));
}

/** A path passes through an array to every item, unless it names one by its position. */
function selectItem(selection: Selection, index: number): Selection | undefined {
  const name = String(index);
  return descend(selection, name, (paths) => [...new Set([...paths, ...pathsBelow(paths, name)])]);
}

function descend(
  { include, exclude }: Selection,
  name: string,
  remaining: (paths: readonly string[]) => string[],
): Selection | undefined {
  if (exclude.includes(name)) return undefined;
  const wanted = include === null || include.includes(name) ? null : remaining(include);
  return wanted?.length === 0 ? undefined : { include: wanted, exclude: remaining(exclude) };
}

/** Paths stay unsplit, so they also reach a name that has a full stop of its own. */
function pathsBelow(paths: readonly string[], name: string): string[] {
  return paths
    .filter((path) => path[name.length] === "." && path.startsWith(name))
    .map((path) => path.slice(name.length + 1));
}
