import { nowMs } from "../harness/clock.ts";
import type { Figures, Measure } from "../harness/stage.ts";
import { percentile } from "../harness/statistics.ts";
import { openRuntime } from "../senders/hookwell.ts";
import { readers, readsFor } from "../traffic/reads.ts";

const samples = 20;
const worstLabel = "worst p95 ms";

/** The p95 of each read as an operation, so without HTTP and rendering, for whichever reader it is slowest. */
export const reads: Measure = async (stage) => {
  const runtime = openRuntime(stage);
  const figures: Figures = {};
  for (const reader of readers) {
    for (const [name, read] of Object.entries(await readsFor(runtime, reader))) {
      await read(runtime, reader);
      const times: number[] = [];
      while (times.length < samples) {
        const start = nowMs();
        await read(runtime, reader);
        times.push(nowMs() - start);
      }
      figures[name] = Math.max(figures[name] ?? 0, percentile(times, 95));
    }
  }
  return { [worstLabel]: Math.max(...Object.values(figures)), ...figures };
};

export function nameWorstReads(long: Figures, short?: Figures): string[] {
  const names = Object.keys(long).filter((name) => name !== worstLabel);
  function worstBy(score: (name: string) => number): string {
    const [name = ""] = names.toSorted((a, b) => score(b) - score(a));
    return `${name} (${score(name).toFixed(2)})`;
  }
  const slowest = `Slowest, in ms: ${worstBy((name) => long[name] ?? 0)}`;
  return short
    ? [slowest, `Slowed most, as a ratio: ${worstBy((name) => (long[name] ?? 0) / (short[name] ?? 0))}`]
    : [slowest];
}
