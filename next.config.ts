import type { NextConfig } from "next";

// `hookwell web` loads this file from the installed package, so it imports nothing of ours.
const config: NextConfig = {
  distDir: process.env.NEXT_DIST_DIR || ".next",
  poweredByHeader: false,
  agentRules: false,
  // `tsc` checks the types, once, for the whole project.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "tsconfig.next.json" },
};

export default config;
