import { and, desc, isNull } from "drizzle-orm";
import { z } from "zod";
import { afterIdCursor, anyContains, equalsIfGiven } from "../db/conditions.ts";
import { endpoint } from "../db/schema/endpoints.ts";
import { lane } from "../db/schema/work.ts";
import { storableText, tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, toPage } from "../paging.ts";
import { activitySchema, addActivity } from "./activity.ts";
import { endpointRef } from "./lock.ts";
import { endpointSchema, findEndpoint, selectEndpoints, toEndpoint } from "./resource.ts";

export const getEndpoint = operation({
  name: "endpoint.get",
  summary: "Get an endpoint",
  permission: "webhooks.view",
  input: endpointRef,
  output: endpointSchema,
  run: findEndpoint,
});

export const listEndpoints = operation({
  name: "endpoint.list",
  summary: "List endpoints",
  permission: "webhooks.view",
  input: z.strictObject({
    tenantId: tenantIdSchema.optional(),
    status: endpointSchema.shape.status.optional(),
    health: endpointSchema.shape.health.optional(),
    search: storableText(2048).trim().optional().describe("Part of the name, URL or description."),
    withActivity: z.boolean().optional().describe("Adds each endpoint's `activity`."),
    ...pageFields,
  }),
  output: pageSchema(endpointSchema.extend({ activity: activitySchema.optional() })),
  async run({ db, settings }, input) {
    const rows = await selectEndpoints(db)
      .where(
        and(
          isNull(endpoint.deletedAt),
          equalsIfGiven(endpoint.tenantId, input.tenantId),
          equalsIfGiven(endpoint.status, input.status),
          equalsIfGiven(lane.health, input.health),
          anyContains([endpoint.name, endpoint.url, endpoint.description], input.search),
          afterIdCursor(endpoint.id, "ep", input.cursor),
        ),
      )
      .orderBy(desc(endpoint.id))
      .limit(input.limit + 1);
    const endpoints = rows.map((row) => toEndpoint(row, settings.health));
    const page = toPage(endpoints, input.limit, ({ id }) => id);
    return input.withActivity ? { ...page, data: await addActivity(db.sql, page.data) } : page;
  },
});
