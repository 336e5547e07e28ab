import NextAuth, { CredentialsSignin, type NextAuthConfig } from "next-auth";
import type { Provider } from "next-auth/providers";
import Credentials from "next-auth/providers/credentials";
import { rethrowSafely } from "@/lib/operation.ts";
import { isProblem } from "@/lib/problem.ts";
import { type Runtime, sharedRuntime } from "@/lib/runtime.ts";
import { type SessionClaims, sessionSeconds, signInWithOidc, signInWithPassword } from "@/lib/users/sign-in.ts";

declare module "next-auth" {
  interface User {
    claims?: SessionClaims | null;
  }
  interface Session {
    claims?: SessionClaims;
  }
}

function passwordProvider(runtime: Runtime): Provider {
  return Credentials({
    async authorize({ email, password }: Record<string, unknown>) {
      try {
        return { claims: await signInWithPassword(runtime, String(email), String(password)).catch(rethrowSafely) };
      } catch (error) {
        throw isProblem(error) ? Object.assign(new CredentialsSignin(), { code: error.message }) : error;
      }
    },
  });
}

function oidcProviders(runtime: Runtime): Provider[] {
  const { oidc } = runtime.settings;
  if (!oidc) return [];
  return [
    {
      ...oidc,
      id: "oidc",
      type: "oidc",
      checks: ["pkce", "state", "nonce"],
      client: oidc.clientSecret ? undefined : { token_endpoint_auth_method: "none" },
      // The standard promises the address from the UserInfo endpoint; some providers leave it out of the ID token.
      idToken: false,
      profile: async (profile) => ({ id: profile.sub, claims: await signInWithOidc(runtime, profile) }),
    },
  ];
}

/** Cookies ignore ports, so the default names would clash with an application on the same host that uses next-auth. */
function cookieNames(protocol: string): NextAuthConfig["cookies"] {
  const named = (name: string) => ({ name: `${protocol === "https:" ? "__Host-" : ""}hookwell.${name}` });
  return {
    sessionToken: named("session"),
    csrfToken: named("csrf"),
    callbackUrl: named("next"),
    pkceCodeVerifier: named("pkce"),
    state: named("state"),
    nonce: named("nonce"),
  };
}

function configure(): NextAuthConfig {
  const runtime = sharedRuntime();
  const { origin, protocol } = new URL(runtime.settings.publicUrl);
  // The only way to tell next-auth its address, which it would otherwise take from each request's headers.
  process.env.AUTH_URL = origin;

  return {
    secret: runtime.keyring.derive("session").toString("base64"),
    trustHost: true,
    session: { strategy: "jwt", maxAge: sessionSeconds },
    cookies: cookieNames(protocol),
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [passwordProvider(runtime), ...oidcProviders(runtime)],
    callbacks: {
      signIn: ({ user }) => (user.claims ? true : "/sign-in?error=AccessDenied"),
      jwt: ({ token, user }) => (user ? { claims: user.claims } : token),
      session: ({ session, token }) => ({ expires: session.expires, claims: token.claims as SessionClaims }),
    },
    logger: {
      error(error) {
        if (!(error instanceof CredentialsSignin)) runtime.log.warn({ error: causeOf(error) }, "sign-in failed");
      },
    },
  };
}

function causeOf(error: Error): unknown {
  return (error.cause as { err?: unknown } | undefined)?.err ?? error;
}

/** Configured on each request, since the app is built with no settings. */
export const { auth, handlers, signIn, signOut } = NextAuth(configure);
