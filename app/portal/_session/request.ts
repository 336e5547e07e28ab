import { fetchResult } from "@/app/_data/fetch-result.ts";
import type { ActionResult } from "@/components/ui/result.ts";
import { stringify } from "@/lib/json/raw.ts";

export function request<Data>(method: string, token: string, input: object = {}): Promise<ActionResult<Data>> {
  return fetchResult(`/api/portal/${method}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: stringify(input),
  });
}
