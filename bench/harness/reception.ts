import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ReceiverMethods } from "../receiver.ts";
import type { Workload } from "../traffic/workload.ts";
import { startProgram } from "./programs.ts";
import { type Stage, until } from "./stage.ts";

/** Where the receiver listens, and the private authority to trust if that is over TLS. */
export interface ReceiverAddress {
  origin: string;
  ca?: string;
}

export async function startReceiver(stage: Stage, workload: Workload) {
  const tls = workload.tls ? createCertificate(stage.dir) : undefined;
  const { pid, ask } = await startProgram<ReceiverMethods>(stage, "receiver", { tls });
  const address: ReceiverAddress = { origin: await ask("origin"), ca: tls?.cert };

  /** Fails the run on a bad signature or a duplicate. */
  async function countReceived(): Promise<number> {
    const { received, duplicates, badSignatures } = await ask("tally");
    if (duplicates + badSignatures === 0) return received;
    throw new Error(`The receiver saw ${badSignatures} bad signatures and ${duplicates} duplicates.`);
  }

  /** Takes as long as deliveries keep coming, and fails the run when they stop short. */
  async function waitFor(deliveries: number): Promise<void> {
    let received = await countReceived();
    while (received < deliveries) {
      const before = received;
      await until(`the last ${deliveries - before} deliveries`, async () => {
        received = await countReceived();
        return received > before;
      });
      if (received < deliveries) await sleep(pollMs);
    }
    if (received > deliveries) throw new Error(`${received} deliveries arrived, but ${deliveries} were due.`);
  }

  return { pid, address, waitFor, arrivals: () => ask("arrivals") };
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

const pollMs = 20;

function createCertificate(dir: string): { key: string; cert: string } {
  const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=bench
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem`;
  execFileSync("openssl", command.split(/\s+/), { cwd: dir, stdio: "pipe" });
  return { key: readFileSync(join(dir, "key.pem"), "utf8"), cert: readFileSync(join(dir, "cert.pem"), "utf8") };
}
