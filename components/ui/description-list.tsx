import type { ReactNode } from "react";
import { noValue } from "../format.ts";

export function DescriptionList({ items }: { items: Record<string, ReactNode> }) {
  return (
    <dl className="grid grid-cols-[minmax(6rem,max-content)_minmax(0,1fr)] items-baseline gap-x-6 gap-y-2">
      {Object.entries(items).map(([term, value]) => (
        <div key={term} className="contents">
          <dt className="text-muted">{term}</dt>
          <dd>{value ?? <span className="text-muted">{noValue}</span>}</dd>
        </div>
      ))}
    </dl>
  );
}
