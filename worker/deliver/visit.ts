import type { HealthRules } from "../../lib/policy/health.ts";
import { correctLastSend, logSends, spendCredit } from "../../lib/policy/pace.ts";
import { retrySecretsAfterMs } from "./endpoints.ts";
import { type Gate, gateOf, never } from "./gate.ts";
import { claimLifetimeMs, type HeldLane } from "./held-lane.ts";
import { type Outcome, type Settlement, settle } from "./settle.ts";
import type { Claim, ClaimRequest } from "./sql/claim.ts";
import type { LaneRow, LaneUpdate } from "./sql/lanes.ts";

/** If something seemed due and yet nothing could be claimed, looking again at once would only spin. */
const lookAgainAfterMs = 50;

interface Moment {
  /** The database's time, and `performance.now()` at about the same instant. */
  now: number;
  localNow: number;
  isSendingPaused: boolean;
  rules: HealthRules;
}

/** The decisions about one lane in one tick: what its results mean, what to claim, and when to look again. */
export class Visit {
  readonly settlement: Settlement;
  /** Claimed and never started; their attempts are withdrawn. */
  readonly unstarted: Claim[];
  readonly claimed: Claim[] = [];
  readonly #gate: Gate;
  #slots = 0;
  #asked = 0;

  constructor(
    readonly lane: HeldLane,
    row: LaneRow,
    private readonly moment: Moment,
  ) {
    const { now, localNow, rules } = moment;
    const pace = correctLastSend(row.pace ?? {}, now - (localNow - lane.lastStartedAt));
    this.settlement = settle({ streak: row.streak, pace }, lane.takeResults(), lane.endpoint, rules, now);
    const endpoint = this.settlement.disabledFor ? { ...lane.endpoint, status: "disabled" as const } : lane.endpoint;
    this.#gate = gateOf({ ...this.settlement, endpoint, shutUntil: this.#shutUntil() }, rules, now);
    this.unstarted = lane.takeUnstarted((claim) => this.#mayStart(claim));
  }

  get concurrency(): number {
    return this.#gate.concurrency;
  }

  /** From the publishing of the event to the end of its attempt. */
  sincePublishedMs({ claim, finishedAt }: Outcome): number {
    return this.moment.now - (this.moment.localNow - finishedAt) - claim.publishedAt.getTime();
  }

  /** What to ask of the queue, given the lane's slots and its part of what the tick may claim ahead of need. */
  request(slots: number, ahead: { count: number; bytes: number }): ClaimRequest | null {
    const { lane } = this;
    const { now } = this.moment;
    const { manualAt, regularAt, probes, allowed } = this.#gate;
    this.#slots = slots;
    if (manualAt > now) return null;

    const isOpen = regularAt <= now;
    const prefetch = isOpen && !probes ? Math.min(this.#expectedDemand(), ahead.count) : 0;
    this.#asked = Math.min(slots + prefetch - lane.load, allowed);
    if (this.#asked <= 0) return null;
    return {
      endpointId: lane.endpoint.id,
      count: this.#asked,
      bytes: lane.load === 0 ? Math.max(ahead.bytes, 1) : ahead.bytes,
      manualOnly: !isOpen || probes !== null,
      probe: isOpen && lane.claims.length === 0 ? probes : null,
      skip: positions(lane.claims),
    };
  }

  /** The lane's row as this tick leaves it. */
  update(): LaneUpdate {
    const { lane, claimed } = this;
    const { now } = this.moment;
    const { streak } = this.settlement;
    const gate = this.#gate;
    const pace = logSends(
      spendCredit(this.settlement.pace, claimed.length),
      lane.endpoint.rateLimit,
      claimed.length,
      now,
    );
    const claims = [...lane.claims, ...claimed];
    const isHeld = claims.length > 0;
    const isProbing = claims.some((claim) => claim.trigger === "probe");
    const foundNoUntried = gate.probes === "untried" && gate.regularAt <= now && !isHeld;
    const earliest = claimed.length === 0 && this.#asked > 0 ? now + lookAgainAfterMs : 0;

    // A lane with its slots full is visited when a request ends, and needs no time of its own.
    const isFull = isHeld && (lane.isLeaving || lane.load + claimed.length >= this.#slots);
    const regularAt = gate.probes && isHeld ? never : foundNoUntried ? gate.anyProbeAt : gate.regularAt;
    return {
      endpointId: lane.endpoint.id,
      version: lane.endpoint.version,
      isHeld,
      health: isProbing ? "probation" : streak?.unhealthy ? "unhealthy" : "healthy",
      streak,
      pace: Object.values(pace).some((value) => value !== undefined) ? pace : null,
      lacksSecret: !lane.endpoint.requester && !lane.endpoint.isDeleted,
      manualAt: isFull ? never : Math.max(lane.isLeaving ? now : gate.manualAt, earliest),
      regularAt: isFull ? never : Math.max(lane.isLeaving ? now : regularAt, earliest),
      ignoresDueTimes: gate.probes !== null,
      skip: isFull ? [] : positions(claims),
    };
  }

  commit(): void {
    const { lane } = this;
    lane.add(this.claimed);
    lane.slots = Math.max(Math.min(this.#slots, lane.load), 1);
    lane.hasBacklog = this.claimed.length >= this.#asked;
    lane.visitedAt = this.moment.localNow;
  }

  rollBack(): void {
    this.lane.restore(this.settlement.outcomes, this.unstarted);
  }

  #shutUntil(): number {
    const { endpoint, isLeaving } = this.lane;
    if (this.moment.isSendingPaused || endpoint.isDeleted || isLeaving) return never;
    return endpoint.requester ? 0 : this.moment.now + retrySecretsAfterMs;
  }

  #mayStart({ trigger }: Claim): boolean {
    const { now } = this.moment;
    if (this.#shutUntil() > now) return false;
    return trigger !== "schedule" || (this.#gate.regularAt <= now && !this.#gate.probes);
  }

  /**
   * Claims beyond the lane's slots keep a fast receiver busy while the next tick is with the database: twice what it
   * has just finished, and no more than it can start in half a claim's life. A lane that is paced or ordered gets none.
   */
  #expectedDemand(): number {
    const { endpoint, visitedAt } = this.lane;
    const { outcomes, pace, streak } = this.settlement;
    if (endpoint.rateLimit || pace.ramp !== undefined || streak || endpoint.ordering === "endpoint") return 0;
    return Math.floor(outcomes.length * Math.min(2, claimLifetimeMs / 2 / (this.moment.localNow - visitedAt + 1)));
  }
}

function positions(claims: Iterable<Claim>): string[] {
  return Array.from(claims, (claim) => claim.position);
}
