import { rekey } from "../../lib/instance/rekey.ts";
import { withRuntime } from "../with-runtime.ts";

export function run(): Promise<void> {
  return withRuntime(async (runtime) => {
    const { reencrypted } = await rekey(runtime);
    console.log(`Values re-encrypted: ${reencrypted}. Only the first key in WEBHOOKS_SECRET_KEY is needed now.`);
  });
}
