import { hostname } from "node:os";
import { onlyRow, type Pool, type Sql } from "../lib/db/database.ts";

/**
 * This process's right to its lanes. It is one row, so renewing costs the same for any number of lanes. It runs on the
 * server's real clock, which nothing moves.
 */
export class Lease {
  /** Changes when the lease was lost and taken anew. Nothing that was claimed under an old id may be recorded. */
  id = "";
  readonly #seconds: number;
  #renewedAt = Number.NEGATIVE_INFINITY;

  constructor(seconds: number) {
    this.#seconds = seconds;
  }

  /** Judged by this process alone, and on the safe side, so that it holds after a freeze or without the database. */
  isValid(): boolean {
    return performance.now() - this.#renewedAt < this.#seconds * 1000;
  }

  /** Renews the lease once a quarter of it has passed, unless a tick already has, and takes a new one if it is lost. */
  async keep(sql: Sql): Promise<void> {
    const askedAt = performance.now();
    if (askedAt - this.#renewedAt < this.#seconds * 250) return;
    if (await this.extend(sql, this.id)) this.confirm(askedAt);
    else await this.take(sql);
  }

  async take(sql: Sql): Promise<void> {
    const askedAt = performance.now();
    const rows = await sql<{ id: string }[]>`
      insert into webhooks.worker (name, expires_at)
      values (${`${hostname()}:${process.pid}`}, now() + make_interval(secs => ${this.#seconds}))
      returning webhooks.public_id('wrk', id) as id`;
    this.id = onlyRow(rows).id;
    this.#renewedAt = askedAt;
  }

  /** False if the lease is lost. Inside a transaction, the row's lock keeps it from being reaped until the commit. */
  async extend(sql: Sql, id: string): Promise<boolean> {
    const { count } = await sql`
      update webhooks.worker set expires_at = now() + make_interval(secs => ${this.#seconds}) where id = ${id}`.execute();
    return count === 1;
  }

  /** Call once a transaction that began after `askedAt`, and in which `extend` succeeded, has committed. */
  confirm(askedAt: number): void {
    this.#renewedAt = Math.max(this.#renewedAt, askedAt);
  }

  async giveUp(sql: Pool): Promise<void> {
    await sql`update webhooks.worker set expires_at = '-infinity' where id = ${this.id}`;
    await reapLapsedWorkers(sql, null);
  }
}

/**
 * Frees the lanes of workers whose lease has run out. Their cut-off attempts stay as they are, until the next holder's
 * claim runs into them. A worker does not reap itself: if no other did, its lanes are still rightly its own.
 */
export async function reapLapsedWorkers(sql: Pool, ownId: string | null): Promise<void> {
  await sql.begin(async (tx) => {
    const lapsed = await tx<{ id: string }[]>`
      delete from webhooks.worker
      where id = any (array(
        select id from webhooks.worker where expires_at < now() and id is distinct from ${ownId}::uuid
        for update skip locked))
      returning id`;
    await tx`
      update webhooks.lane set worker_id = null, due_at = least(due_at, webhooks.now())
      where endpoint_id = any (array(
        select endpoint_id from webhooks.lane where worker_id = any (${lapsed.map(({ id }) => id)}::uuid[])
        order by endpoint_id for no key update))`;
  });
}
