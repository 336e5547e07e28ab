import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import type { z } from "zod";
import type { ActionResult } from "@/components/ui/result.ts";
import { refusalOf } from "@/components/ui/result.ts";
import { isAllowed, type Operation, rethrowSafely } from "@/lib/operation.ts";
import { isProblem, Problem } from "@/lib/problem.ts";
import { sharedRuntime } from "@/lib/runtime.ts";
import { type SignedInUser, userOfSession } from "@/lib/users/sign-in.ts";
import { paths } from "../paths.ts";
import { auth } from "./auth.ts";

/** The operation's field names with any values: they come from a URL or a form, and the operation checks them. */
type Unchecked<Input extends z.ZodObject> = { [Field in keyof z.input<Input>]: unknown };

/** Read from the database once a request, so a removal or a demotion holds from the next one. */
export const currentUser = cache(async (): Promise<SignedInUser | null> => {
  const session = await auth();
  return session?.claims ? userOfSession(sharedRuntime(), session.claims).catch(rethrowSafely) : null;
});

export async function requireUser(): Promise<SignedInUser> {
  return (await currentUser()) ?? redirect(paths.signIn((await headers()).get("x-requested-path")));
}

/** For a page that is only a way to call this operation. */
export async function requireAllowed(operation: Operation): Promise<SignedInUser> {
  const user = await requireUser();
  return isAllowed(user, operation) ? user : redirect(paths.noAccess);
}

/** For a server action or a data route: a refusal comes back as a value, since Next.js hides what is thrown. */
export async function act<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  input: Unchecked<Input>,
): Promise<ActionResult<z.output<Output>>> {
  try {
    const user = await currentUser();
    if (!user) throw new Problem("unauthenticated", "Your session has ended. Sign in again.");
    return { ok: true, data: await operation.call(sharedRuntime(), user, input as z.input<Input>) };
  } catch (error) {
    if (!isProblem(error)) throw error;
    return refusalOf(error);
  }
}

/** For a page: a refusal becomes the sign-in, no-access or not-found page. */
export async function load<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  input: Unchecked<Input>,
): Promise<z.output<Output>> {
  await requireUser();
  const result = await act(operation, input);
  if (result.ok) return result.data;
  if (result.status === 403) redirect(paths.noAccess);
  // A page's input is its URL, so invalid input is an address that leads nowhere.
  if (result.status === 404 || result.status === 422) notFound();
  throw new Error(result.message);
}
