import type { ActionResult } from "@/components/ui/form.tsx";
import { stringify } from "@/lib/json/raw.ts";

export async function request<Data>(method: string, token: string, input: object = {}): Promise<ActionResult<Data>> {
  const response = await fetch(`/api/portal/${method}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: stringify(input),
  });
  const body = await response.json();
  if (response.ok) return { ok: true, data: body };
  return { ok: false, status: response.status, message: body.detail, errors: body.errors ?? [] };
}
