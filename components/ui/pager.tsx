"use client";

import { ChevronRight, ChevronsLeft } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import { ButtonLink } from "./button.tsx";

const labels = { time: { first: "Newest", next: "Older" }, name: { first: "First", next: "Next" } };

/** The foot of a list whose page is the URL's `cursor`. Cursors only go forward; the browser's Back goes back. */
export function Pager({ nextCursor, order = "time" }: { nextCursor: string | null; order?: keyof typeof labels }) {
  const pathname = usePathname();
  const query = useSearchParams();
  if (!nextCursor && !query.has("cursor")) return null;

  function pageAt(cursor?: string) {
    const kept = [...query].filter(([name]) => name !== "cursor");
    return `${pathname}?${new URLSearchParams(cursor ? [...kept, ["cursor", cursor]] : kept)}`;
  }

  return (
    <nav aria-label="Pages" className="flex justify-end gap-2 border-t px-4 py-2.5">
      {query.has("cursor") && (
        <ButtonLink size="sm" href={pageAt()}>
          <ChevronsLeft /> {labels[order].first}
        </ButtonLink>
      )}
      {nextCursor && (
        <ButtonLink size="sm" href={pageAt(nextCursor)}>
          {labels[order].next} <ChevronRight />
        </ButtonLink>
      )}
    </nav>
  );
}
