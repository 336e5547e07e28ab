import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { packageRoot } from "../lib/package-root.ts";
import { formatFigure, formatTable } from "./harness/report.ts";

// Prints the JavaScript that each page of the built console loads first, and fails if any of it draws charts.

const build = resolve(packageRoot, process.env.NEXT_DIST_DIR || ".next");
const readJson = <Content>(path: string): Content => JSON.parse(readFileSync(join(build, path), "utf8"));

function measure(paths: string[]) {
  const chunks = paths.map((path) => readFileSync(path));
  const kilobytes = (parts: Buffer[]) => formatFigure(parts.reduce((sum, { length }) => sum + length, 0) / 1000);
  return {
    plain: kilobytes(chunks),
    gzipped: kilobytes(chunks.map((chunk) => gzipSync(chunk))),
    hasCharts: chunks.some((chunk) => chunk.includes("recharts-wrapper")),
  };
}

const entries = Object.entries(readJson<Record<string, string>>("app-path-routes-manifest.json"));

/** What the page fetches only once it shows the component that needs it. */
function laterChunks(route: string): string[] {
  const [entry = ""] = entries.find(([, path]) => path === route) ?? [];
  const manifest = join("server", "app", entry, "react-loadable-manifest.json");
  if (!existsSync(join(build, manifest))) return [];
  const files = Object.values(readJson<Record<string, { files: string[] }>>(manifest)).flatMap(({ files }) => files);
  return [...new Set(files)].map((file) => join(build, file));
}

const pages = readJson<{ route: string; firstLoadChunkPaths: string[] }[]>("diagnostics/route-bundle-stats.json")
  .map(({ route, firstLoadChunkPaths }) => ({
    route,
    first: measure(firstLoadChunkPaths.map((path) => resolve(packageRoot, path))),
    later: measure(laterChunks(route)),
  }))
  .sort((a, b) => a.route.localeCompare(b.route));

console.log(
  formatTable(
    ["page", "kB", "kB gzipped", "charts when shown, kB gzipped"],
    pages.map(({ route, first, later }) => [route, first.plain, first.gzipped, later.hasCharts ? later.gzipped : ""]),
  ),
);

const eager = pages.filter(({ first }) => first.hasCharts).map(({ route }) => route);
if (eager.length > 0) throw new Error(`These pages load charts before any shows: ${eager.join(", ")}.`);
if (!pages.some(({ later }) => later.hasCharts)) throw new Error("No chunk was recognised as that of the charts.");
