import { z } from "zod";
import { storableText } from "../input.ts";
import { operation } from "../operation.ts";

const choiceSchema = z.object({ id: z.string(), name: z.string().nullable() });

export const findTenants = operation({
  name: "search.tenants",
  summary: "List the first tenants whose id or name holds a text, to choose one from",
  permission: "webhooks.view",
  input: z.strictObject({ q: storableText(200).trim().default("") }),
  output: z.object({ data: z.array(choiceSchema) }),
  async run({ db: { sql }, principal }, { q }) {
    const rows = await sql<z.output<typeof choiceSchema>[]>`
      select id, name from webhooks.tenant
      where deleted_at is null and strpos(lower(concat_ws(' ', id, name) collate "default"), lower(${q}::text)) > 0
        ${principal.tenantId === null ? sql`` : sql`and id = ${principal.tenantId}`}
      order by id <> ${q}, id = 'system', lower(coalesce(name, id)) limit 10`;
    return { data: [...rows] };
  },
});
