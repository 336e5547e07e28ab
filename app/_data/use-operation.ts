import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { z } from "zod";
import { dataOf } from "@/components/ui/result.ts";
import { withQuery } from "../paths.ts";
import { fetchResult } from "./fetch-result.ts";
import type { Queries } from "./queries.ts";

type Input<Name extends keyof Queries> = z.input<Queries[Name]["input"]>;
export type Output<Name extends keyof Queries> = z.output<Queries[Name]["output"]>;

const liveIntervalMs = 5000;

export async function fetchOperation<Name extends keyof Queries>(name: Name, input: Input<Name>, signal?: AbortSignal) {
  const url = withQuery(`/api/console/${name}`, { input: JSON.stringify(input) });
  const result = await fetchResult<Output<Name>>(url, { signal });
  // The page itself knows where to send someone whose access has ended.
  if (!result.ok && result.status === 401) location.reload();
  return result;
}

function queryFor<Name extends keyof Queries>(name: Name, input: Input<Name>) {
  return {
    queryKey: [name, input],
    queryFn: async ({ signal }: { signal: AbortSignal }): Promise<Output<Name>> =>
      dataOf(await fetchOperation(name, input, signal)),
  };
}

/** Fetches on demand, and keeps the last answer on screen until the next one is there. */
export function useOperation<Name extends keyof Queries>(name: Name, input: Input<Name>, { enabled = true } = {}) {
  return useQuery({ ...queryFor(name, input), enabled, placeholderData: keepPreviousData });
}

/** Starts from what the server rendered, and keeps it current while the tab is in view. */
export function useLiveOperation<Name extends keyof Queries>(name: Name, input: Input<Name>, rendered: Output<Name>) {
  const { data, isError } = useQuery({
    ...queryFor(name, input),
    initialData: () => rendered,
    staleTime: liveIntervalMs,
    refetchInterval: liveIntervalMs,
    // Coming back to a page must show what the server has just rendered, not what was cached on the last visit.
    gcTime: 0,
  });
  return { data: data as Output<Name>, isStale: isError };
}
