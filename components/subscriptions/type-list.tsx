import { Badge } from "../ui/badge.tsx";
import { Code } from "../ui/code.tsx";

const shown = 3;

export function TypeList({ types }: { types: string[] }) {
  if (types.length === 0) return <span className="text-muted">None</span>;
  return (
    <span className="inline-flex flex-wrap gap-1">
      {types.slice(0, shown).map((type) => (
        <Badge key={type}>{type === "*" ? "All events" : <Code>{type}</Code>}</Badge>
      ))}
      {types.length > shown && (
        <span title={types.slice(shown).join(", ")} className="relative text-muted text-xs/5">
          +{types.length - shown} more
        </span>
      )}
    </span>
  );
}
