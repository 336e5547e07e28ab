import { createHash } from "node:crypto";

/** Choices that depend only on their seed, and not on how the run's other parts happen to interleave. */
export class Random {
  readonly #seed: string;
  #draws = 0;

  constructor(...seed: (string | number)[]) {
    this.#seed = seed.join();
  }

  /** From 0 to just under 1. */
  fraction(): number {
    return (
      createHash("sha256")
        .update(`${this.#seed},${this.#draws++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const places = new Map(items.map((item) => [item, this.fraction()]));
    return items.toSorted((a, b) => Number(places.get(a)) - Number(places.get(b)));
  }
}
