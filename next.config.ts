import type { NextConfig } from "next";

// `hookwell web` loads this file from the installed package, so it imports nothing of ours.
const config: NextConfig = {
  distDir: process.env.NEXT_DIST_DIR || ".next",
  poweredByHeader: false,
  // Otherwise Next.js writes AGENTS.md into the checkout, and a build may look for upgrades and stop at a menu.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // The publish form sends up to 1 MiB of data beside its other fields.
    serverActions: { bodySizeLimit: "2mb" },
  },
  // Bundle pino, or Next.js reaches it through a symbolic link, which `npm pack` drops. Its thread-stream cannot be
  // bundled, and only serves transports, which Hookwell has none of.
  transpilePackages: ["pino"],
  turbopack: { root: import.meta.dirname, resolveAlias: { "thread-stream": "node:stream" } },
  // `tsc` checks the types, once, for the whole project.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "tsconfig.next.json" },
};

export default config;
