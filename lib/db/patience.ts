const stepMs = 500;

/**
 * Calls `giveUp` after waiting `ms` for the database, unless the returned function is called first. Time is counted in
 * steps, so a stall of this process, in which it could not have read an answer, is not held against the database.
 */
export function waitPatiently(ms: number, giveUp: () => void): () => void {
  let stepsLeft = Math.ceil(ms / stepMs);
  const timer = setInterval(() => {
    if (--stepsLeft > 0) return;
    clearInterval(timer);
    giveUp();
  }, stepMs);
  return () => clearInterval(timer);
}
