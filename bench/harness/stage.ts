import { setTimeout as sleep } from "node:timers/promises";
import { connect, type Pool } from "../../lib/db/database.ts";
import { nowMs } from "./clock.ts";

/** What all runs share. */
export interface Lab {
  dir: string;
  clusterUrl: string;
  postgresPid: number;
  /** The databases of the templates loaded so far. */
  templates: Set<string>;
}

/** One run: a fresh database, and whatever the run starts on it. */
export interface Stage extends Lab {
  databaseUrl: string;
  sql: Pool;
  /** Clean-ups run last to first when the run ends. */
  defer(cleanUp: () => unknown): void;
  /** Ends the run at once. */
  fail(error: Error): void;
}

/** By label, in the order to print them. The first is the one that ratios are taken of. */
export type Figures = Record<string, number>;

/** Data that takes long to load, and so is loaded once for all runs. */
export interface Template {
  name: string;
  fill(stage: Stage): Promise<void>;
}

export interface Measure {
  (stage: Stage): Promise<Figures>;
  /** The run gets a copy of it in place of an empty database, or the template itself if it only reads. */
  template?: Template;
  onlyReads?: boolean;
}

export function startingFrom(template: Template, measure: Measure, { onlyReads = false } = {}): Measure {
  return Object.assign((stage: Stage) => measure(stage), { template, onlyReads });
}

export async function runOnFreshStage(lab: Lab, measure: Measure): Promise<Figures> {
  const template = measure.template && (await loadOnce(lab, measure.template));
  if (template && measure.onlyReads) return runOn(lab, template, measure);
  await createDatabase(lab, "bench", template);
  try {
    return await runOn(lab, "bench", measure);
  } finally {
    await administer(lab, (sql) => sql`drop database bench with (force)`);
  }
}

async function loadOnce(lab: Lab, { name, fill }: Template): Promise<string> {
  const database = `bench_${name}`;
  if (lab.templates.has(database)) return database;
  console.error(`  loading ${name}`);
  await createDatabase(lab, database);
  lab.templates.add(database);
  await runOn(lab, database, fill);
  await administer(lab, (sql) => sql`checkpoint`);
  return database;
}

export async function dropTemplates(lab: Lab): Promise<void> {
  for (const name of lab.templates) await administer(lab, (sql) => sql`drop database ${sql(name)} with (force)`);
}

function createDatabase(lab: Lab, name: string, template?: string): Promise<void> {
  return administer(lab, async (sql) => {
    // From PostgreSQL 15 on, the default is to write the whole copy to the WAL too.
    const [hasStrategies] = await sql`select where current_setting('server_version_num')::int >= 150000`;
    const source = template ? sql`template ${sql(template)} ${hasStrategies ? sql`strategy file_copy` : sql``}` : sql``;
    await sql`create database ${sql(name)} ${source}`;
    await sql`checkpoint`;
  });
}

async function administer({ clusterUrl }: Lab, use: (sql: Pool) => Promise<unknown>): Promise<void> {
  const { sql } = connect(clusterUrl, { max: 1 });
  await use(sql).finally(() => sql.end());
}

async function runOn<Result>(lab: Lab, database: string, run: (stage: Stage) => Promise<Result>): Promise<Result> {
  const databaseUrl = new URL(`/${database}`, lab.clusterUrl).href;
  const { sql } = connect(databaseUrl, { max: 32, prepare: true, queue_timeout: 60 });
  const cleanUps: (() => unknown)[] = [() => sql.end({ timeout: 1 })];
  try {
    return await new Promise<Result>((resolve, fail) => {
      run({ ...lab, databaseUrl, sql, fail, defer: (cleanUp) => cleanUps.push(cleanUp) }).then(resolve, fail);
    });
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

export async function until(what: string, holds: () => Promise<boolean>, { everyMs = 10, seconds = 60 } = {}) {
  const deadline = nowMs() + seconds * 1000;
  while (!(await holds())) {
    if (nowMs() > deadline) throw new Error(`Waited ${seconds} s in vain for ${what}.`);
    await sleep(everyMs);
  }
}
