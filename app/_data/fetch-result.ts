import { type ActionResult, unanswered } from "@/components/ui/result.ts";

/** Reads the answer of the console's or the portal's data route. It never throws. */
export async function fetchResult<Data>(url: string, init: RequestInit): Promise<ActionResult<Data>> {
  try {
    const response = await fetch(url, init);
    const body = await response.json();
    if (response.ok) return { ok: true, data: body };
    return {
      ok: false,
      status: response.status,
      message: body.detail ?? unanswered.message,
      errors: body.errors ?? [],
    };
  } catch {
    return unanswered;
  }
}
