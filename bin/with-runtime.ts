import { checkInstance } from "../lib/instance/check.ts";
import { type Runtime, sharedRuntime } from "../lib/runtime.ts";
import { findDatabase } from "./private-instance.ts";

/** Runs a command's body once the settings, the database and the key have all been found right. */
export async function withRuntime(body: (runtime: Runtime) => Promise<void>): Promise<void> {
  await findDatabase();
  const runtime = sharedRuntime();
  try {
    await checkInstance(runtime);
    await body(runtime);
  } finally {
    await runtime.close();
  }
}
