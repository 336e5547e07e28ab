import { expect, it } from "vitest";
import { openApiDocument } from "./openapi.ts";
import { pathFields } from "./route.ts";
import { allRoutes } from "./routes/all.ts";

const text = `${JSON.stringify(openApiDocument(allRoutes), null, 2)}\n`;
const document = JSON.parse(text);

it("matches docs/openapi.json; update that with: npx vitest run lib/api/openapi --update", async () => {
  await expect(text).toMatchFileSnapshot("../../docs/openapi.json");
});

it("has a distinct id for every route, and no dangling reference", () => {
  const ids = Object.values(document.paths).flatMap((path) => Object.values(path).map((each) => each.operationId));
  expect(new Set(ids).size).toBe(allRoutes.length + 5);
  for (const [, kind, name] of text.matchAll(/"\$ref": "#\/components\/(\w+)\/(\w+)"/g)) {
    expect(document.components[kind]).toHaveProperty(name);
  }
});

it("describes the metrics as text that needs a key", () => {
  const { description, security, responses } = document.paths["/metrics"].get;
  expect([description, security]).toEqual(["Needs `webhooks.view` on the whole instance.", undefined]);
  expect(Object.keys(responses[200].content)).toEqual([expect.stringContaining("text/plain")]);
});

it("puts each input field in the path, a header, the query or the body", () => {
  for (const route of allRoutes) {
    expect(Object.keys(route.operation.input.shape)).toEqual(expect.arrayContaining(pathFields(route)));
  }
  const publish = document.paths["/tenants/{tenantId}/events"].post;
  expect(publish.parameters).toMatchObject([
    { name: "tenantId", in: "path" },
    { name: "Idempotency-Key", in: "header" },
    { name: "traceparent", in: "header" },
  ]);
  expect(publish.requestBody.content["application/json"].schema.required).toEqual(["type", "data"]);
  expect(document.paths["/endpoints"].get.parameters).toContainEqual(
    expect.objectContaining({ name: "limit", in: "query", required: false }),
  );
});
