import { onlyRow } from "../db/database.ts";
import { invalidField } from "../problem.ts";
import { type SourceState, sourceKind } from "../sources/kind.ts";
import { explainRefusal, installCapture, removeCapture } from "./capture.ts";
import { newTableFields, type TableConfig, tableResource, tableSettings } from "./fields.ts";

const pastTense = { insert: "inserted", update: "updated", delete: "deleted" };

/** A spread would take a field that the library was given as undefined for its removal. */
function withSettings(config: TableConfig, settings: Partial<TableConfig>): TableConfig {
  return { ...config, ...Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)) };
}

export const tableKind = sourceKind({
  createInput: newTableFields,
  updateInput: tableSettings,
  resource: tableResource,

  async create({ db: { sql } }, { table, name, tenant, ...settings }) {
    const found = onlyRow(
      await sql<{ name: string; config: TableConfig }[]>`
        select webhooks.default_source_name(relation) as name, webhooks.default_table_config(relation) as config
        from webhooks.find_table(${table}) as relation`.catch(explainRefusal),
    );
    return { name: name ?? found.name, tenantId: tenant ?? null, config: withSettings(found.config, settings) };
  },

  update(_context, source, { tenant, ...settings }) {
    if (tenant && settings.tenantColumn) throw invalidField("tenant", "Give either a tenant or a tenant column.");
    const config = withSettings(source.config as TableConfig, settings);
    if (tenant) config.tenantColumn = null;
    // Naming a column chooses the one that has this name today.
    const chosen = [...(settings.columns ?? []), settings.tenantColumn];
    const kept = Object.entries(config.binding.columns).filter(([name]) => !chosen.includes(name));
    config.binding = { ...config.binding, columns: Object.fromEntries(kept) };
    return { tenantId: settings.tenantColumn ? null : tenant, config };
  },

  afterSave: ({ db }, { id }) => installCapture(db.sql, id),
  afterRemove: ({ db }, { id }) => removeCapture(db.sql, id),

  async describe({ db }, { id, name, config }) {
    const { table, primaryKey, columns, tenantColumn, ignoreColumns, operations, conditions } = config as TableConfig;
    const events = new Set([...operations.map((verb) => pastTense[verb]), ...conditions.map(({ event }) => event)]);
    const eventTypes = [...events].map((event) => `${name}.${event}`);
    const state = onlyRow(await db.sql<SourceState[]>`select * from webhooks.capture_state(${id}::uuid)`);
    return { table, primaryKey, columns, tenantColumn, ignoreColumns, operations, conditions, eventTypes, state };
  },
});
