import { z } from "zod";
import { storableText } from "../input.ts";
import { columnNameSchema, sourceNameSchema, sourceTenantSchema } from "../sources/fields.ts";

// Only the shapes. The rules are in `webhooks.install_capture`, which the application's own migrations reach too.

const columnNames = z.array(columnNameSchema).max(1600);
const operations = z.array(z.enum(["insert", "update", "delete"]));
const conditionValue = z.union([storableText(1024), z.int(), z.boolean(), z.null()]);

const conditions = z.array(
  z.strictObject({
    event: sourceNameSchema.describe("The event's type is `<name>.<event>`."),
    column: columnNameSchema,
    to: z
      .union([conditionValue, z.array(conditionValue).max(100)])
      .optional()
      .describe("The new value, or a list of them. Left out, any change counts."),
  }),
);

export const tableSettings = z
  .strictObject({
    columns: columnNames.describe("The columns to send. One that is added later is not sent until it is listed here."),
    tenant: sourceTenantSchema.describe("The tenant of every row; `default` unless `tenantColumn` is given."),
    tenantColumn: columnNameSchema.describe("The column that holds each row's tenant."),
    ignoreColumns: columnNames.describe("An update of only these makes no event."),
    operations,
    conditions: conditions.max(100).describe("Named events for the changes of one column."),
  })
  .partial();

export const newTableFields = tableSettings.required({ columns: true }).extend({
  table: storableText(300).trim().min(1).describe("Such as `orders`, `Order Items` or `shop.orders`."),
  name: sourceNameSchema.optional().describe("The first part of its event types. By default, from the table's name."),
});

export const tableResource = z.object({
  table: z.string(),
  primaryKey: z.array(z.string()),
  columns: z.array(z.string()),
  tenantColumn: z.string().nullable(),
  ignoreColumns: z.array(z.string()),
  operations,
  conditions,
  eventTypes: z.array(z.string()),
});

export interface TableConfig extends Omit<z.output<typeof tableResource>, "eventTypes"> {
  /** The table's column behind each name that the source uses. A name that is missing is bound on the next save. */
  binding: { columns: Record<string, unknown> };
}
