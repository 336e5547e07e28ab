import { type NextRequest, NextResponse } from "next/server";
import { readSettings, type Settings } from "./lib/settings.ts";

const securityHeaders = {
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "permissions-policy": "camera=(), geolocation=(), microphone=(), payment=()",
  // Browsers ignore this over plain HTTP.
  "strict-transport-security": "max-age=31536000",
};

/** What the portal's pages are allowed beyond the console's. */
type Allowances = Pick<Settings["portal"], "frameOrigins" | "logoUrl">;

let portal: Allowances | undefined;

function allowancesFor(pathname: string): Allowances {
  if (!pathname.startsWith("/portal/")) return { frameOrigins: [], logoUrl: undefined };
  portal ??= readSettings().portal;
  return portal;
}

function contentSecurityPolicy(nonce: string, { frameOrigins, logoUrl }: Allowances): string {
  const forDebugging = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}' 'strict-dynamic'${forDebugging}`,
    // Charts and popovers place themselves with style attributes, which a nonce cannot cover.
    "style-src 'self' 'unsafe-inline'",
    `img-src 'self' data:${logoUrl ? ` ${new URL(logoUrl).origin}` : ""}`,
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    `frame-ancestors ${frameOrigins.join(" ") || "'none'"}`,
  ].join("; ");
}

/** Sets headers and decides nothing about access: every page, action and data route checks that for itself. */
export function proxy(request: NextRequest) {
  const allowances = allowancesFor(request.nextUrl.pathname);
  const policy = contentSecurityPolicy(btoa(crypto.randomUUID()), allowances);
  const unframed = allowances.frameOrigins.length === 0 && { "x-frame-options": "DENY" };
  const headers = new Headers(request.headers);
  // Next.js takes the nonce for its scripts from the request's copy of the policy.
  headers.set("content-security-policy", policy);
  headers.set("x-requested-path", request.nextUrl.pathname + request.nextUrl.search);
  return NextResponse.next({
    request: { headers },
    headers: { ...securityHeaders, ...unframed, "content-security-policy": policy },
  });
}

export const config = { matcher: "/((?!api/v1|_next/static).*)" };
