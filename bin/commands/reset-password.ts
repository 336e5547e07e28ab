import { resetPassword } from "../../lib/users/reset-password.ts";
import { withRuntime } from "../with-runtime.ts";

export function run(email: string): Promise<void> {
  return withRuntime(async (runtime) => {
    console.log(`New password for ${email}: ${await resetPassword(runtime, email)}`);
  });
}
