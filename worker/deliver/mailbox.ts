import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "../../lib/db/database.ts";
import { classifyStatus } from "../../lib/egress/classify-failure.ts";
import { type Exchange, unsentExchange } from "../../lib/egress/exchange.ts";
import type { Claim } from "./sql/claim.ts";

const collectEveryMs = 20;

interface Offer {
  claim: Claim;
  startedAt: number;
  /** When to stop waiting even if the database never tells. */
  giveUpAt: number;
  resolve(exchange: Exchange): void;
}

interface PullTarget {
  id: string;
  tenantId: string;
  timeoutSeconds: number;
}

/** How attempts reach pull endpoints: through a table instead of a socket. The rest of the engine cannot tell. */
export class Mailbox {
  readonly #offers = new Map<string, Offer>();
  #isCollecting = false;
  #isClosed = false;

  constructor(private readonly sql: Sql) {}

  /** Never rejects. `headers` are names and values in turn. */
  async send(endpoint: PullTarget, claim: Claim, headers: string[], body: string): Promise<Exchange> {
    const startedAt = performance.now();
    const { count } = await this.sql`
      insert into webhooks.pull_message (delivery_id, number, endpoint_id, tenant_id, headers, body, expires_at)
      values (${claim.deliveryId}, ${claim.number}, ${endpoint.id}, ${endpoint.tenantId}, jsonb_object(${headers}::text[]),
        ${body}, now() + make_interval(secs => ${endpoint.timeoutSeconds}))`.catch(() => ({ count: 0 }));
    if (count === 0 || this.#isClosed) return unsentExchange("interrupted");

    return new Promise((resolve) => {
      // One timeout to be taken, one to be answered, and one to spare.
      const giveUpAt = startedAt + 3 * endpoint.timeoutSeconds * 1000;
      this.#offers.set(claim.deliveryId, { claim, startedAt, giveUpAt, resolve });
      if (!this.#isCollecting) void this.#collect();
    });
  }

  close(): void {
    this.#isClosed = true;
    this.#abandon(Number.POSITIVE_INFINITY);
  }

  async #collect(): Promise<void> {
    this.#isCollecting = true;
    while (this.#offers.size > 0) {
      await sleep(collectEveryMs);
      // The watcher reports a lost database.
      for (const { deliveryId, status, wasTaken } of await this.#takeEnded().catch(() => [])) {
        const errorCode = status !== null ? classifyStatus(status) : wasTaken ? "timeout" : "interrupted";
        this.#end(deliveryId, { errorCode, httpStatus: status });
      }
      this.#abandon(performance.now());
    }
    this.#isCollecting = false;
  }

  #takeEnded() {
    const claims = [...this.#offers.values()].map(({ claim }) => claim);
    return this.sql<{ deliveryId: string; status: number | null; wasTaken: boolean }[]>`
      delete from webhooks.pull_message
      where delivery_id = any (${claims.map(({ deliveryId }) => deliveryId)}::uuid[])
        and number = (${claims.map(({ number }) => number)}::int[])[
          array_position(${claims.map(({ deliveryId }) => deliveryId)}::uuid[], delivery_id)]
        and (status is not null or expires_at <= now())
      returning webhooks.public_id('dlv', delivery_id) as delivery_id, status, taken_at is not null as was_taken`;
  }

  #abandon(before: number): void {
    for (const [deliveryId, { giveUpAt }] of this.#offers) if (giveUpAt < before) this.#end(deliveryId, {});
  }

  #end(deliveryId: string, answer: Partial<Exchange>): void {
    const offer = this.#offers.get(deliveryId);
    this.#offers.delete(deliveryId);
    const durationMs = Math.round(performance.now() - (offer?.startedAt ?? 0));
    offer?.resolve({ ...unsentExchange("interrupted"), ...answer, durationMs });
  }
}
