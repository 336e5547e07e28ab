import { expect, test } from "vitest";
import { createApi } from "../api/app.ts";
import { createTables } from "../testing/tables.ts";

test("a table is picked, watched, changed, repaired and removed over REST", async () => {
  const { runtime, env, capture } = await createTables("create table orders (id int primary key, note text)");
  const api = createApi(runtime);
  const request = async (method, path, body) => {
    const headers = { authorization: `Bearer ${env.WEBHOOKS_ADMIN_API_KEY}` };
    const response = await api.request(`/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    return { status: response.status, ...(response.status !== 204 && { body: await response.json() }) };
  };

  const [{ table }] = (await request("GET", "/watchable-tables")).body.data;
  const created = await request("POST", "/sources", { kind: "table", table, columns: ["id"] });
  expect(created).toMatchObject({ status: 201, body: { kind: "table", name: "orders", state: { status: "ok" } } });
  const path = `/sources/${created.body.id}`;
  expect(await request("POST", "/sources", { kind: "ftp" })).toMatchObject({ body: { errors: [{ path: "kind" }] } });
  expect(await request("PATCH", path, { name: "other" })).toMatchObject({ body: { errors: [{ path: "name" }] } });

  expect(await request("PATCH", path, { columns: ["note"] })).toMatchObject({ body: { columns: ["note"] } });
  expect(await request("POST", `${path}/repair`)).toMatchObject({ status: 200 });
  expect(await capture("insert into orders values (1, 'a')")).toMatchObject([{ record: { note: "a" } }]);
  expect(await request("DELETE", path)).toEqual({ status: 204 });
  expect((await request("GET", "/sources?kind=table")).body.data).toEqual([]);
});
