import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { packageRoot } from "../package-root.ts";
import { SetupError } from "../problem.ts";

const oldestSupportedMajor = 14;

/** Where a checkout's set-up script puts conda-forge's PostgreSQL. */
export const toolsDir = join(packageRoot, ".hookwell-tools");

/** Folders with one installation per version: Debian, Red Hat, Homebrew on Arm, Intel and Linux, Postgres.app. */
const versionedInstallations = [
  ["/usr/lib/postgresql", ""],
  ["/usr", "pgsql-"],
  ["/opt/homebrew/opt", "postgresql"],
  ["/usr/local/opt", "postgresql"],
  ["/home/linuxbrew/.linuxbrew/opt", "postgresql"],
  ["/Applications/Postgres.app/Contents/Versions", ""],
] as const;

function* usualFolders(): Generator<string> {
  yield* (process.env.PATH ?? "").split(delimiter);
  yield outputOf("pg_config", "--bindir");
  for (const [parent, prefix] of versionedInstallations) {
    const names = existsSync(parent) ? readdirSync(parent).filter((name) => name.startsWith(prefix)) : [];
    const newestFirst = names.sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
    yield* newestFirst.map((name) => join(parent, name, "bin"));
  }
  yield join(toolsDir, "bin");
}

function outputOf(program: string, flag: string): string {
  return spawnSync(program, [flag], { encoding: "utf8" }).stdout?.trim() ?? "";
}

interface Search {
  /** Data files open only with the major version that wrote them. */
  major?: number;
  folders?: Iterable<string>;
}

/** The first folder that holds a suitable PostgreSQL server. */
export function findBinaries({ major, folders = usualFolders() }: Search = {}): string | undefined {
  for (const folder of folders) {
    if (!folder || !existsSync(join(folder, "initdb"))) continue;
    const found = Number(outputOf(join(folder, "postgres"), "--version").match(/\d+/)?.[0]);
    if (major ? found === major : found >= oldestSupportedMajor) return folder;
  }
  return undefined;
}

export function requireBinaries(search: Search = {}): string {
  const folder = findBinaries(search);
  if (folder) return folder;
  if (search.major) {
    throw new SetupError(
      `The private database was made by PostgreSQL ${search.major}, which is not installed. Install that version, or put its programs on PATH.`,
    );
  }
  throw new SetupError(
    `PostgreSQL ${oldestSupportedMajor} or later was not found. Install it ("sudo apt-get install postgresql" or "brew install postgresql@17"), or set DATABASE_URL.`,
  );
}
