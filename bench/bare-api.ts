import { once } from "node:events";
import { createServer } from "node:http";
import postgres from "postgres";
import { answerParent, givenOptions } from "./harness/ipc.ts";

const { databaseUrl, port } = givenOptions<{ databaseUrl: string; port: number }>();
const sql = postgres(databaseUrl, { max: 32 });
await sql`create table event (id bigint primary key generated always as identity, body text not null)`;

// The least that a durable publish can do: no key, no validation, one prepared INSERT.
const server = createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", async () => {
    const [row] = await sql`insert into event (body) values (${Buffer.concat(chunks).toString()}) returning id`;
    response.statusCode = 202;
    response.end(JSON.stringify(row));
  });
});
await once(server.listen(port, "127.0.0.1"), "listening");
answerParent({});
