import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { Logo } from "@/components/logo.tsx";
import { Code } from "@/components/ui/code.tsx";
import { Field, Input } from "@/components/ui/field.tsx";
import { Form, SubmitButton } from "@/components/ui/form.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { sharedRuntime } from "@/lib/runtime.ts";
import { currentUser } from "../_server/call.ts";
import { signInWithOidc, signInWithPassword } from "./actions.ts";

export const metadata: Metadata = { title: "Sign in" };

/** One slash, then printable ASCII. Browsers read `//host` and `/\host` as another site. */
const localPath = /^\/(?![/\\])[!-~]*$/;

export default async function SignInPage(props: PageProps) {
  const query = await queryOf(props);
  const next = query.next?.match(localPath)?.[0] ?? "/";
  // A sign-in that succeeds renders this page again, and so leaves it here.
  if (await currentUser()) redirect(next);
  const { oidc } = sharedRuntime().settings;

  return (
    <main className="flex min-h-dvh flex-col items-center gap-6 bg-canvas px-4 pt-[16vh] pb-8">
      <Logo />
      <div className="flex w-full max-w-sm flex-col gap-4 rounded-xl border bg-surface p-6 shadow-control">
        <h1 className="font-semibold text-lg tracking-tight">Sign in</h1>
        {query.error && (
          <Notice tone="bad">
            {query.error === "AccessDenied"
              ? "That account has no access. An admin must add its address, and the provider must have verified it."
              : "Single sign-on did not finish. Try again; if it keeps failing, the server's log says why."}
          </Notice>
        )}
        {oidc && (
          <>
            <form action={signInWithOidc.bind(null, next)} className="grid">
              <SubmitButton variant="secondary">Continue with {oidc.name}</SubmitButton>
            </form>
            <p className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-line before:border-t after:flex-1 after:border-line after:border-t">
              or
            </p>
          </>
        )}
        <Form action={signInWithPassword}>
          <Field name="email" label="Email">
            <Input type="email" autoComplete="username" autoFocus />
          </Field>
          <Field name="password" label="Password">
            <Input type="password" autoComplete="current-password" />
          </Field>
          <SubmitButton className="mt-1">Sign in</SubmitButton>
        </Form>
      </div>
      <p className="max-w-xs text-center text-muted text-xs/5">
        Forgot your password? Ask an admin, or on the server run <Code>hookwell reset-password &lt;email&gt;</Code>
      </p>
    </main>
  );
}
