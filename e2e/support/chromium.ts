import { execSync } from "node:child_process";

const systemChromium = execSync("command -v chromium || command -v chromium-browser || true").toString().trim();

export const launchOptions = { executablePath: systemChromium || undefined };
