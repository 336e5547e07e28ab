import { createApi } from "@/lib/api/app.ts";
import { sharedRuntime } from "@/lib/runtime.ts";

let api: ReturnType<typeof createApi> | undefined;

/** For hosts that run Next.js alone. `hookwell web` answers these paths before they get here. */
function handle(request: Request) {
  api ??= createApi(sharedRuntime());
  return api.fetch(request);
}

export { handle as DELETE, handle as GET, handle as OPTIONS, handle as PATCH, handle as POST, handle as PUT };
