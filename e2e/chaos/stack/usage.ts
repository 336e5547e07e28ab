import { execFileSync } from "node:child_process";
import { readdirSync, readlinkSync } from "node:fs";
import type { Role } from "./role.ts";

export function residentMegabytes({ pid }: Role): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024;
}

/** Linux only. */
export function openSockets({ pid }: Role): number {
  const folder = `/proc/${pid}/fd`;
  return readdirSync(folder).filter((descriptor) => {
    try {
      return readlinkSync(`${folder}/${descriptor}`).startsWith("socket:");
    } catch {
      return false;
    }
  }).length;
}
