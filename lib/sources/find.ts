import { and, eq, isNull } from "drizzle-orm";
import type { Database } from "../db/database.ts";
import { type SourceRow, source } from "../db/schema/sources.ts";
import { notFound } from "../problem.ts";

export async function findSourceRow(db: Database, sourceId: string, { lock = false } = {}): Promise<SourceRow> {
  const query = db
    .select()
    .from(source)
    .where(and(eq(source.id, sourceId), isNull(source.deletedAt)));
  const [row] = await (lock ? query.for("no key update") : query);
  if (!row) throw notFound("source");
  return row;
}
