import type { Sql } from "../db/database.ts";

/** The database's clock, which every process follows. Leases and signatures keep to real time. */
export class MovedClock {
  offsetSeconds = 0;

  constructor(private readonly sql: Sql) {}

  now(): number {
    return Date.now() + this.offsetSeconds * 1000;
  }

  async setOffset(seconds: number): Promise<void> {
    await this.sql.unsafe(`
      create or replace function webhooks.clock_offset() returns interval
      language sql stable parallel safe return interval '${Math.round(seconds)} seconds'`);
    this.offsetSeconds = Math.round(seconds);
  }
}
