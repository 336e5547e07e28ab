/** Runs `task` on each item, starting the next as soon as one of the `atOnce` in flight ends. */
export async function concurrently<Item>(
  items: readonly Item[],
  atOnce: number,
  task: (item: Item, index: number) => Promise<unknown>,
): Promise<void> {
  const remaining = items.entries();
  const loop = async () => {
    for (const [index, item] of remaining) await task(item, index);
  };
  await Promise.all(Array.from({ length: atOnce }, loop));
}
