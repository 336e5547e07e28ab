import { Badge } from "@/components/ui/badge.tsx";
import type { EventType } from "@/lib/event-types/read.ts";

export function Marks({ type }: { type: EventType }) {
  return (
    <span className="inline-flex flex-wrap gap-1">
      {type.registered ? <Badge tone="good">Registered</Badge> : <Badge>Seen</Badge>}
      {type.schema && <Badge tone="accent">Schema</Badge>}
      {type.personalData && <Badge>Personal data</Badge>}
      {type.internal && <Badge>Internal</Badge>}
      {type.deprecation && <Badge tone="warn">Deprecated</Badge>}
    </span>
  );
}
