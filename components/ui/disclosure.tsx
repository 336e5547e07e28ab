import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

/** Folds away what few people need. A `Form` opens it when a field inside is refused. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  return (
    <details className="group/disclosure">
      <summary className="-ml-1 flex w-fit cursor-pointer list-none items-center gap-1 rounded-xs font-medium text-muted hover:text-ink">
        <ChevronRight className="transition-transform group-open/disclosure:rotate-90" />
        {summary}
      </summary>
      <div className="mt-3 flex flex-col gap-4">{children}</div>
    </details>
  );
}
