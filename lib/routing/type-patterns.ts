/** Every pattern that matches a type: `order.item.added`, `order.item.*`, `order.*` and `*`. */
export function patternsMatching(type: string): string[] {
  const parts = type.split(".");
  return [type, ...parts.map((_, depth) => [...parts.slice(0, depth), "*"].join("."))];
}
