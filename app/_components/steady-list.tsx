"use client";

import { RefreshCw } from "lucide-react";
import { Button } from "@/components/ui/button.tsx";
import { useRefresh } from "@/components/ui/hooks.ts";
import { type Output, useLiveOperation } from "../_data/use-operation.ts";

type ListName = "deliveries" | "events";
type Input<Name extends ListName> = Parameters<typeof useLiveOperation<Name>>[1];
type Row<Name extends ListName> = Output<Name>["data"][number];

/**
 * Keeps the rendered rows current, each in its place. Rows that come or go are only counted, since adding or removing
 * one would move the others under the pointer.
 */
export function useSteadyList<Name extends ListName>(name: Name, input: Input<Name>, rendered: Output<Name>) {
  const shown: Row<Name>[] = rendered.data;
  const [first] = shown;
  const newest = useLiveOperation(name, input, rendered);
  // On a busy instance the rows shown are soon off the newest page, so they are asked for by their time.
  const until = input.until ?? (first && new Date(Date.parse(first.createdAt) + 1).toISOString());
  const { data: pinned } = useLiveOperation(name, { ...input, until }, rendered);

  const current = new Map<string, Row<Name>>([...pinned.data, ...newest.data.data].map((row) => [row.id, row]));
  const oldestKnown = (pinned.nextCursor && pinned.data.at(-1)?.id) || "";
  const added = newest.data.data.filter(
    ({ id }) => !shown.some((row) => row.id === id) && id > (shown.at(-1)?.id ?? ""),
  );
  return {
    rows: shown.map((row) => current.get(row.id) ?? row),
    changes: {
      added: added.length,
      hasMore: added.length === newest.data.data.length && newest.data.nextCursor !== null,
      gone: shown.filter(({ id }) => !current.has(id) && id > oldestKnown).length,
      isStale: newest.isStale,
    },
  };
}

export function ListChanges({ added, hasMore, gone, isStale }: ReturnType<typeof useSteadyList>["changes"]) {
  const refresh = useRefresh();
  const news = [added > 0 && `${added}${hasMore ? "+" : ""} new`, gone > 0 && `${gone} no longer matching`];
  if (news.some(Boolean)) {
    return (
      <Button size="sm" className="text-link" onClick={refresh}>
        <RefreshCw /> {news.filter(Boolean).join(", ")}
      </Button>
    );
  }
  return (
    <p className="flex h-7 items-center gap-2 text-muted text-xs">
      <span aria-hidden className={`size-1.5 rounded-full ${isStale ? "bg-warn" : "bg-good"}`} />
      {isStale ? "Reconnecting…" : "Live"}
    </p>
  );
}
