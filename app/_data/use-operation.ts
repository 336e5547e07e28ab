import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { z } from "zod";
import { withQuery } from "../paths.ts";
import type { Queries } from "./queries.ts";

type Input<Name extends keyof Queries> = z.input<Queries[Name]["input"]>;
export type Output<Name extends keyof Queries> = z.output<Queries[Name]["output"]>;

const liveIntervalMs = 5000;

function queryFor<Name extends keyof Queries>(name: Name, input: Input<Name>) {
  return {
    queryKey: [name, input],
    async queryFn({ signal }: { signal: AbortSignal }): Promise<Output<Name>> {
      const response = await fetch(withQuery(`/api/console/${name}`, { input: JSON.stringify(input) }), { signal });
      // The page itself knows where to send someone whose access has ended.
      if (response.status === 401) location.reload();
      if (!response.ok) throw new Error((await response.json()).message);
      return response.json();
    },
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
