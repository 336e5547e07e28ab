/** Makes this process answer its parent's `ask`, tells the parent that it is ready, and ends when the parent does. */
export function answerParent<Methods extends Record<string, (argument: never) => unknown>>(methods: Methods): Methods {
  process.on("message", async ({ id, method, argument }: { id: number; method: string; argument: never }) => {
    process.send?.({ id, result: await methods[method]?.(argument) });
  });
  process.on("disconnect", () => process.exit());
  process.send?.({ id: readyId });
  return methods;
}

export const readyId = 0;

/** What the parent passed to `startProgram`. */
export function givenOptions<Options>(): Options {
  return JSON.parse(process.argv[2] ?? "{}");
}
