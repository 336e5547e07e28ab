import type { NextConfig } from "next";
import "./lib/private-database";

const config: NextConfig = {
  // Otherwise Next.js takes Hookwell's checkout, two folders up, for the root.
  turbopack: { root: process.cwd() },
  agentRules: false,
  experimental: { agentUpgrade: false },
};

export default config;
