import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { demandAdmin } from "../access/demand.ts";
import { onlyRow } from "../db/database.ts";
import { now } from "../db/schema/columns.ts";
import { portalRoles, portalSession } from "../db/schema/portal.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { generateToken } from "./token.ts";

const lifetime = z
  .int()
  .min(1)
  .max(7 * 86_400);

export const createPortalLink = operation({
  name: "portal.create_link",
  summary: "Create a single-use link to a tenant's portal",
  permission: "webhooks.manage",
  input: z.strictObject({
    tenantId: tenantIdSchema,
    role: z.enum(portalRoles).default("manage").describe("`manage` reveals secrets, so it needs webhooks.admin."),
    expiresInSeconds: lifetime.default(300).describe("How long the link can wait to be opened."),
    sessionSeconds: lifetime.default(8 * 3600).describe("How long the session lasts from then."),
  }),
  output: z
    .object({
      id: z.string().describe("The audit log names the session `portal:<id>`."),
      url: z.string().describe("Shown only here. Hookwell keeps a hash of its token."),
      expiresAt: z.iso.datetime(),
    })
    .meta({ id: "PortalLink" }),
  async run({ db, audit, principal, settings }, { tenantId, role, expiresInSeconds, sessionSeconds }) {
    if (tenantId === "system") throw new Problem("forbidden", "The system tenant has no portal.");
    if (role === "manage") demandAdmin(principal, "A link that can reveal secrets");
    const { token, tokenHash } = generateToken();
    const expiresAt = sql`${now} + make_interval(secs => ${expiresInSeconds})`;
    const link = onlyRow(
      await db.insert(portalSession).values({ tenantId, role, tokenHash, sessionSeconds, expiresAt }).returning(),
    );
    await audit(link, { role, expiresInSeconds, sessionSeconds });
    // A browser sends a fragment to no server, so the token reaches no access log, referrer or link preview.
    const url = `${settings.publicUrl}/portal/${link.id}#${token}`;
    return { id: link.id, url, expiresAt: link.expiresAt.toISOString() };
  },
});

export const endPortalSessions = operation({
  name: "portal.end_sessions",
  summary: "End a tenant's portal sessions and unopened links, at once",
  permission: "webhooks.manage",
  input: z.strictObject({ tenantId: tenantIdSchema }),
  output: z.object({ count: z.number() }),
  async run({ db, audit }, { tenantId }) {
    const ended = await db
      .delete(portalSession)
      .where(eq(portalSession.tenantId, tenantId))
      .returning({ id: portalSession.id });
    await audit({ id: null, tenantId }, { count: ended.length });
    return { count: ended.length };
  },
});
