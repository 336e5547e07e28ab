import { createPortalApi } from "@/lib/api/portal.ts";
import { sharedRuntime } from "@/lib/runtime.ts";

let api: ReturnType<typeof createPortalApi> | undefined;

export function POST(request: Request) {
  api ??= createPortalApi(sharedRuntime());
  return api.fetch(request);
}
