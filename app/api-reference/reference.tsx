"use client";

import Script from "next/script";
import { useRef } from "react";

declare const Scalar: { createApiReference(element: HTMLElement | null, options: object): unknown };

// The build copies this one file as it is, so Scalar and its dependencies are not installed with Hookwell.
const scalarUrl = new URL("../../node_modules/@scalar/api-reference/dist/browser/standalone.js", import.meta.url);

/** Everything that would reach another host is off. The content security policy would refuse it as well. */
const options = {
  url: "/api/v1/openapi.json",
  proxyUrl: "",
  telemetry: false,
  withDefaultFonts: false,
  agent: { disabled: true },
  mcp: { disabled: true },
  showDeveloperTools: "never",
  hideClientButton: true,
};

export function Reference() {
  const container = useRef<HTMLDivElement>(null);
  return (
    <>
      <div ref={container} />
      <Script src={scalarUrl.pathname} onReady={() => void Scalar.createApiReference(container.current, options)} />
    </>
  );
}
