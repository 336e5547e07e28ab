import { setTimeout as sleep } from "node:timers/promises";
import { connect, type Pool } from "../../lib/db/database.ts";
import { nowMs } from "./clock.ts";

/** What all runs share. */
export interface Lab {
  dir: string;
  clusterUrl: string;
  postgresPid: number;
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

export type Measure = (stage: Stage) => Promise<Figures>;

export async function runOnFreshStage(lab: Lab, measure: Measure): Promise<Figures> {
  const admin = connect(lab.clusterUrl, { max: 1 }).sql;
  await admin`create database bench`;
  await admin`checkpoint`;
  const databaseUrl = new URL("/bench", lab.clusterUrl).href;
  const { sql } = connect(databaseUrl, { max: 32, prepare: true, queue_timeout: 60 });
  const cleanUps: (() => unknown)[] = [
    () => admin.end(),
    () => admin`drop database bench with (force)`,
    () => sql.end({ timeout: 1 }),
  ];
  try {
    return await new Promise<Figures>((resolve, fail) => {
      measure({ ...lab, databaseUrl, sql, fail, defer: (cleanUp) => cleanUps.push(cleanUp) }).then(resolve, fail);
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
