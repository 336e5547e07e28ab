import { type NextRequest, NextResponse } from "next/server";

const securityHeaders = {
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "permissions-policy": "camera=(), geolocation=(), microphone=(), payment=()",
  // Browsers ignore this over plain HTTP.
  "strict-transport-security": "max-age=31536000",
};

function contentSecurityPolicy(nonce: string): string {
  const forDebugging = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}' 'strict-dynamic'${forDebugging}`,
    // Charts and popovers place themselves with style attributes, which a nonce cannot cover.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** Sets headers and decides nothing about access: every page, action and data route checks that for itself. */
export function proxy(request: NextRequest) {
  const policy = contentSecurityPolicy(btoa(crypto.randomUUID()));
  const headers = new Headers(request.headers);
  // Next.js takes the nonce for its scripts from the request's copy of the policy.
  headers.set("content-security-policy", policy);
  headers.set("x-requested-path", request.nextUrl.pathname + request.nextUrl.search);
  return NextResponse.next({
    request: { headers },
    headers: { ...securityHeaders, "content-security-policy": policy },
  });
}

export const config = { matcher: "/((?!api/v1|_next/static).*)" };
