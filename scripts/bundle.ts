// Bundles the command or the library into dist/. Dependencies stay outside, and are loaded from node_modules.
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";

// Every file lands directly in dist/, which is where `packageRoot` expects to find itself.
const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  packages: "external",
  outdir: "dist",
  metafile: true,
} satisfies BuildOptions;

async function bundleCommand(): Promise<void> {
  // Without splitting, every command's dependencies would be imported at the top of the one file.
  const { metafile } = await build({
    ...common,
    entryPoints: ["bin/cli.ts"],
    splitting: true,
    chunkNames: "cli-[name]-[hash]",
  });
  const chunks = readdirSync("dist").filter((name) => name.startsWith("cli-"));
  for (const path of chunks.map((name) => join("dist", name))) if (!metafile.outputs[path]) rmSync(path);
}

async function bundleLibrary(): Promise<void> {
  await build({ ...common, entryPoints: { index: "lib/index.ts", verify: "lib/signing/verify.ts" } });
  rmSync("dist/types", { recursive: true, force: true });
  execFileSync("node_modules/.bin/tsc", ["--project", "tsconfig.build.json"], { stdio: "inherit" });
}

await (process.argv[2] === "library" ? bundleLibrary() : bundleCommand());
