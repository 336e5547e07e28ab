import { z } from "zod";
import { storableText } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, readCursor, toPage } from "../paging.ts";

const columnSchema = z.object({
  name: z.string(),
  type: z.string(),
  inPrimaryKey: z.boolean(),
  readable: z.boolean().describe("Whether Hookwell's database role may read it."),
  looksLikeCredential: z.boolean().describe("Judged by its name alone."),
});

const tableSchema = z
  .object({
    table: z.string(),
    suggestedName: z.string(),
    partitioned: z.boolean(),
    mayAddTrigger: z.boolean(),
    columns: z.array(columnSchema),
  })
  .meta({ id: "WatchableTable" });

export const listWatchableTables = operation({
  name: "source.list_tables",
  summary: "List the tables that can be watched, by name, with their columns",
  permission: "webhooks.admin",
  instanceOnly: true,
  atomic: false,
  input: z.strictObject({ search: storableText(200).trim().default("").describe("Part of the name."), ...pageFields }),
  output: pageSchema(tableSchema),
  async run({ db: { sql } }, { search, cursor, limit }) {
    const rows = await sql<z.output<typeof tableSchema>[]>`
      select label as table, webhooks.default_source_name(oid) as suggested_name, relkind = 'p' as partitioned,
        has_table_privilege(oid, 'trigger') as may_add_trigger,
        (
          select json_agg(json_build_object(
            'name', attname, 'type', format_type(atttypid, atttypmod),
            'inPrimaryKey', exists (select from pg_constraint where conrelid = attrelid and contype = 'p' and attnum = any (conkey)),
            'readable', has_column_privilege(attrelid, attnum, 'select')) order by attnum)
          from pg_attribute where attrelid = pg_class.oid and attnum > 0 and not attisdropped
        ) as columns
      from pg_class, webhooks.table_label(oid) as label
      where relkind in ('r', 'p') and not relispartition and webhooks.is_watchable(oid)
        and has_any_column_privilege(oid, 'select') and strpos(lower(label), lower(${search} collate "C")) > 0
        and label > ${readCursor(cursor, /^[^\0]+$/) ?? ""}
      order by label limit ${limit + 1}`;
    const tables = rows.map((table) => ({
      ...table,
      columns: (table.columns ?? []).map((column) => ({
        ...column,
        looksLikeCredential: suggestsCredential(column.name),
      })),
    }));
    return toPage(tables, limit, ({ table }) => table);
  },
});

const credentialAnywhere =
  /passw(or)?d|passphrase|secret|token|credential|(api|private|access|signing|encryption)_?key/;
const credentialWord =
  /(^|_)(pass|pwd|pin|hash|digest|salt|[th]?otp|mfa|jwt|cookie|cvv|cvc|ssn|(recovery|backup)_codes?)(_|$)/;

function suggestsCredential(columnName: string): boolean {
  const words = columnName
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z]+/g, "_");
  return credentialAnywhere.test(words) || credentialWord.test(words);
}
