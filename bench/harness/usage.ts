import { readFileSync } from "node:fs";
import { onlyRow, type Sql } from "../../lib/db/database.ts";
import type { Figures } from "./stage.ts";

const ticksPerSecond = 100;

/** Empty for a process that has just ended, and off Linux, where the figures that need it are then left blank. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** Includes the children, running or ended, as PostgreSQL does its work in them. */
export function cpuSeconds(pid: number): number {
  const [, fields = ""] = readProc(pid, "stat").split(") ");
  if (!fields) return Number.NaN;
  const ticks = fields.split(" ").slice(11, 15).map(Number);
  const children = readProc(pid, `task/${pid}/children`).match(/\d+/g) ?? [];
  return sum(ticks) / ticksPerSecond + sum(children.map((child) => cpuSeconds(Number(child)) || 0));
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function peakMegabytes(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readProc(pid, "status"))?.[1]) / 1024;
}

/** The returned function gives the CPU time that each named process has used since this call. */
export function meterCpu(pids: Record<string, number>): () => Figures {
  const starts = Object.entries(pids).map(([name, pid]) => ({ name, pid, start: cpuSeconds(pid) }));
  return () => Object.fromEntries(starts.map(({ name, pid, start }) => [`${name} CPU s`, cpuSeconds(pid) - start]));
}

export async function diskUsage(sql: Sql): Promise<{ walBytes: number; storedBytes: number }> {
  return onlyRow(
    await sql<{ walBytes: number; storedBytes: number }[]>`
      select (pg_current_wal_insert_lsn() - '0/0')::float8 as wal_bytes,
        pg_database_size(current_database())::float8 as stored_bytes`,
  );
}
