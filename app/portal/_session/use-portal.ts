import { useQuery } from "@tanstack/react-query";
import { type DeliveryQuery, withQuery } from "@/app/paths.ts";
import type { ActionResult } from "@/components/ui/result.ts";
import { dataOf } from "@/components/ui/result.ts";
import type { Methods } from "@/lib/library/methods.ts";
import { useSession } from "./gate.tsx";
import { request } from "./request.ts";

type Method = keyof Methods;

/** The operation's field names with any values: they come from a URL or a form, and the operation checks them. */
type Input<Name extends Method> = { [Field in keyof NonNullable<Parameters<Methods[Name]>[0]>]?: unknown };

type Output<Name extends Method> = Methods[Name] extends (input: never) => Promise<infer Data> ? Data : never;

function pathsOf(sessionId: string) {
  const root = `/portal/${sessionId}`;
  return {
    endpoints: root,
    newEndpoint: `${root}/endpoints/new`,
    endpoint: (id: string, query: { tab?: string; delivery?: string } = {}) =>
      withQuery(`${root}/endpoints/${id}`, query),
    newSubscription: (endpointId: string) => withQuery(`${root}/subscriptions/new`, { endpointId }),
    subscription: (id: string) => `${root}/subscriptions/${id}`,
    deliveries: (query: DeliveryQuery = {}) => withQuery(`${root}/deliveries`, query),
    eventTypes: `${root}/event-types`,
  };
}

export function usePortal() {
  const { id, token, tenantId, role, end } = useSession();

  async function call<Name extends Method>(method: Name, input: Input<Name>): Promise<ActionResult<Output<Name>>> {
    const result = await request<Output<Name>>(method, token, { ...input, tenantId });
    if (!result.ok && result.status === 401) end();
    return result;
  }

  return { call, paths: pathsOf(id), mayManage: role === "manage" };
}

/** Reads, and keeps the answer current while the tab is in view. */
export function useRead<Name extends Method>(method: Name, input: Input<Name>, everyMs: number | false = 5000) {
  const { id } = useSession();
  const { call } = usePortal();
  const { data, error } = useQuery<Output<Name>>({
    queryKey: [id, method, input],
    queryFn: () => call(method, input).then(dataOf),
    refetchInterval: everyMs,
    // A form starts from what is read, which must not be what was cached before the last change.
    gcTime: 0,
  });
  return { data, error };
}
