import { History } from "lucide-react";
import { EmptyState } from "./empty-state.tsx";

/** For an empty page that is not the last: a page reads a bounded stretch of a long history. */
export function NoneSoFar() {
  return (
    <EmptyState icon={History} title="No match so far">
      There is more history to search. Choose Older to look further back.
    </EmptyState>
  );
}
