import type { z } from "zod";
import type { sendTestEvent } from "@/lib/events/send-test.ts";
import type { ActionResult } from "../ui/result.ts";

export type TestResult = z.output<typeof sendTestEvent.output>;

/** What this user may do to one endpoint. A control whose action is left out is not shown. */
export interface EndpointActions {
  update?(form: FormData): Promise<ActionResult<unknown>>;
  test?(type: string, data: string): Promise<ActionResult<TestResult>>;
  pause?(): Promise<ActionResult<unknown>>;
  resume?(form: FormData): Promise<ActionResult<unknown>>;
  remove?(): Promise<ActionResult<unknown>>;
  rotate?(form: FormData): Promise<ActionResult<{ secret?: string; publicKey: string | null }>>;
  reveal?(secretId: string): Promise<ActionResult<{ secret: string }>>;
  revoke?(secretId: string): Promise<ActionResult<unknown>>;
}

/** Which of the fields that need more than `manage` a form shows. */
export interface Privileges {
  /** Imports secrets, and sets a legacy signature. */
  isAdmin: boolean;
  /** Sets an allowlist, and names secrets in the workers' environment. */
  isInstanceAdmin: boolean;
  /** In the portal, where there is no API key to pull with, and what only staff can set is left out. */
  isCustomer?: boolean;
}
