import type { SendingEndpoint } from "./endpoints.ts";
import { cutOff, type Result } from "./request.ts";
import type { Claim } from "./sql/claim.ts";

/** A claim that has not started by now is handed back, so that an edit or a pause takes effect within a second. */
export const claimLifetimeMs = 500;

/** An endpoint's attempts between their claim and their record: waiting for a slot, under way, or finished. */
export class HeldLane {
  /** How many requests may be under way at once. */
  slots = 0;
  sending = 0;
  /** Takes no new claims, so that it can pass to another worker. */
  isLeaving = false;
  /** More was due than the last visit could claim. */
  hasBacklog = false;
  /** These two by `performance.now()`. */
  visitedAt = performance.now();
  lastStartedAt = Number.NEGATIVE_INFINITY;

  /** Not a `Set`, whose discarded tables would keep finished claims, and their bodies, from the collector. */
  #claims: Claim[] = [];
  #waiting: { claim: Claim; expiresAt: number }[] = [];
  #finished: Result[] = [];
  #hasUnseenFailure = false;

  constructor(public endpoint: SendingEndpoint) {}

  get claims(): readonly Claim[] {
    return this.#claims;
  }

  /** Claims that have not finished. */
  get load(): number {
    return this.#waiting.length + this.sending;
  }

  needsVisit(now: number): boolean {
    return this.#finished.length > 0 || (this.#waiting[0]?.expiresAt ?? now) < now;
  }

  add(claims: readonly Claim[]): void {
    const expiresAt = performance.now() + claimLifetimeMs;
    for (const claim of claims) {
      this.#claims.push(claim);
      if (claim.wasCutOff) this.#finished.push(cutOff(claim));
      else this.#waiting.push({ claim, expiresAt });
    }
  }

  /** The next claim that may start. After a failure none may, until the endpoint's health and pace have seen it. */
  start(now: number): Claim | undefined {
    const [next] = this.#waiting;
    if (!next || next.expiresAt < now || this.sending >= this.slots || this.#hasUnseenFailure) return undefined;
    this.#waiting.shift();
    this.sending++;
    this.lastStartedAt = now;
    return next.claim;
  }

  finish(result: Result): void {
    this.sending--;
    this.#finished.push(result);
    if (result.exchange.errorCode !== null) this.#hasUnseenFailure = true;
  }

  takeResults(): Result[] {
    const results = this.#finished;
    this.#finished = [];
    this.#hasUnseenFailure = false;
    this.#forget(results.map(({ claim }) => claim));
    return results;
  }

  /** The claims that have not started and that `mayStart` refuses or time has overtaken. */
  takeUnstarted(mayStart: (claim: Claim) => boolean): Claim[] {
    const now = performance.now();
    const taken: Claim[] = [];
    this.#waiting = this.#waiting.filter(({ claim, expiresAt }) => {
      if (expiresAt >= now && mayStart(claim)) return true;
      taken.push(claim);
      return false;
    });
    this.#forget(taken);
    return taken;
  }

  /** Puts back what a visit took, when its transaction failed. */
  restore(results: Result[], unstarted: Claim[]): void {
    this.#claims.push(...results.map(({ claim }) => claim), ...unstarted);
    this.#finished = [...results, ...this.#finished];
    this.#waiting = [...unstarted.map((claim) => ({ claim, expiresAt: 0 })), ...this.#waiting];
    this.#hasUnseenFailure ||= results.some((result) => result.exchange.errorCode !== null);
  }

  #forget(claims: Claim[]): void {
    if (claims.length === 0) return;
    const gone = new Set(claims);
    this.#claims = this.#claims.filter((claim) => !gone.has(claim));
  }
}
