/** Runs `task` for each index below `count`, starting the next as soon as one of the `atOnce` in flight ends. */
export async function concurrently(
  count: number,
  atOnce: number,
  task: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const loop = async () => {
    while (next < count) await task(next++);
  };
  await Promise.all(Array.from({ length: atOnce }, loop));
}
