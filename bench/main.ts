import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Argument, Command, InvalidArgumentError } from "commander";
import { startCluster } from "../lib/cluster/cluster.ts";
import { connect, onlyRow } from "../lib/db/database.ts";
import { packageRoot } from "../lib/package-root.ts";
import { buildPrograms } from "./harness/programs.ts";
import { describeMachine, formatFigure, formatResults } from "./harness/report.ts";
import { dropTemplates, type Figures, type Lab, runOnFreshStage } from "./harness/stage.ts";
import { createScenarios, defaultScenarios, type Scenario } from "./scenarios.ts";

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

/** A cluster on loopback that is already running, so that peers can share it. */
async function runningCluster(url: string) {
  if (new URL(url).hostname !== "127.0.0.1") throw new Error("BENCH_POSTGRES_URL must be on 127.0.0.1.");
  return { url, stop: async () => {} };
}

async function postmasterPid(clusterUrl: string): Promise<number> {
  const { sql } = connect(clusterUrl, { max: 1 });
  const { file } = onlyRow(await sql<{ file: string }[]>`select pg_read_file('postmaster.pid') as file`);
  await sql.end();
  return Number.parseInt(file, 10);
}

async function withLab(use: (lab: Lab) => Promise<void>): Promise<void> {
  // Not the system's temporary folder, which may be in memory, where fsync costs nothing.
  const cache = join(packageRoot, "node_modules", ".cache");
  mkdirSync(cache, { recursive: true });
  const dir = mkdtempSync(join(cache, "bench-"));
  process.on("exit", () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  process.on("SIGINT", () => process.exit(130));
  process.on("SIGTERM", () => process.exit(143));

  await buildPrograms(dir);
  const givenUrl = process.env.BENCH_POSTGRES_URL;
  const cluster = await (givenUrl ? runningCluster(givenUrl) : startCluster({ dir: join(dir, "postgres") }));
  const lab = {
    dir,
    clusterUrl: cluster.url,
    postgresPid: await postmasterPid(cluster.url),
    templates: new Set<string>(),
  };
  try {
    await use(lab);
  } finally {
    await dropTemplates(lab);
    await cluster.stop();
  }
}

/** Contenders take turns, so that a slow spell of the machine falls on all of them. */
async function runScenario(lab: Lab, scenario: Scenario, runs: number): Promise<Map<string, Figures[]>> {
  const results = new Map<string, Figures[]>();
  for (let run = 1; run <= runs; run++) {
    for (const [name, measures] of Object.entries({ ...scenario.ours, ...scenario.references })) {
      const figures: Figures = {};
      for (const measure of [measures].flat()) Object.assign(figures, await runOnFreshStage(lab, measure));
      results.set(name, [...(results.get(name) ?? []), figures]);
      const [label, value = Number.NaN] = Object.entries(figures)[0] ?? [];
      console.error(`  run ${run}, ${name}: ${formatFigure(value)} ${label}`);
    }
  }
  return results;
}

const environmentHelp = `
Environment:
  BENCH_NODE_OPTIONS  Node options for Hookwell's process. --cpu-prof leaves a profile in this folder
  BENCH_LOG=1         Shows that process's log
  BENCH_POSTGRES_URL  A superuser of a running cluster to use. Databases named bench* are created and dropped there
  BENCH_SVIX_URL, BENCH_SVIX_TOKEN, BENCH_OUTPOST_URL, BENCH_OUTPOST_TOKEN
                      Running peers, for the scenarios "peers" and "peers-latency"`;

await new Command("npm run bench --")
  .description("Measures Hookwell and its references on a PostgreSQL cluster of its own. DATABASE_URL is ignored.")
  .addArgument(
    new Argument("[scenario...]").choices(["all", ...Object.keys(createScenarios())]).default(defaultScenarios),
  )
  .option("--events <n>", "events a run, in place of each scenario's own count", count)
  .option("--runs <n>", "runs to take the median of", count, 3)
  .option("--no-references", "measure Hookwell alone")
  .addHelpText("after", environmentHelp)
  .action((names: string[], options: { events?: number; runs: number; references: boolean }) =>
    withLab(async (lab) => {
      console.log(`${await describeMachine(lab.clusterUrl)}\nEach figure is the median of ${options.runs}.`);
      for (const [name, whole] of Object.entries(createScenarios(options.events))) {
        if (!names.includes(name) && !names.includes("all")) continue;
        const scenario = options.references ? whole : { ...whole, references: {} };
        console.log(`\n### ${name}\n${scenario.title}. Events: ${formatFigure(scenario.workload.events)}.\n`);
        console.log(formatResults(scenario, await runScenario(lab, scenario, options.runs)));
      }
    }),
  )
  .parseAsync();
