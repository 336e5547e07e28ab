import { createReadStream, fstatSync, statSync } from "node:fs";
import type { Client } from "../../lib/client/client.ts";
import { mebibyte } from "../../lib/events/new-event.ts";
import type { RawJson } from "../../lib/json/raw.ts";
import { isProblem, SetupError } from "../../lib/problem.ts";
import { type ApiOptions, withApi } from "../api.ts";
import { readJsonValues } from "../json-input.ts";

interface SendOptions extends ApiOptions {
  example?: boolean;
  idempotencyKey?: string;
  orderingKey?: string;
  endpoint?: string;
}

type Values = AsyncIterable<RawJson[]> | RawJson[][];

const batchSize = 1000;
const progressEveryMs = 1000;

export function run(type: string, data: string | undefined, options: SendOptions): Promise<void> {
  if (options.example && data !== undefined) throw new SetupError("Give data or --example, not both.");
  const usesExample = options.example || (data === undefined && fstatSync(0).isCharacterDevice());
  return withApi(options, async (client) => {
    const values = usesExample ? [[await findExample(client, type)]] : await openInput(data ?? "-");
    await publish(client, type, values, options);
  });
}

async function openInput(data: string): Promise<Values> {
  if (data === "-" || data === "@-") return readJsonValues(process.stdin);
  if (!data.startsWith("@")) return readJsonValues([Buffer.from(data)]);

  const path = data.slice(1);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new SetupError(`There is no file at ${path}.`);
  // A file is read twice, so that a fault on its last line publishes nothing.
  if (stats.isFile()) for await (const _ of readJsonValues(readChunks(path)));
  return readJsonValues(readChunks(path));
}

async function* readChunks(path: string): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(path, { highWaterMark: mebibyte });
  } catch (error) {
    throw new SetupError(`Cannot read ${path} (${(error as NodeJS.ErrnoException).code}).`);
  }
}

async function findExample(client: Client, type: string): Promise<RawJson> {
  const { example } = await client.getEventType({ name: type }).catch((error) => {
    if (isProblem(error) && error.code === "not_found") return { example: null };
    throw error;
  });
  if (example) return example;
  throw new SetupError(`The catalogue has no example of ${type}. Give the data: '{"id": 1}', @file.json or -.`);
}

async function publish(client: Client, type: string, values: Values, options: SendOptions): Promise<void> {
  const { tenant: tenantId, idempotencyKey: key, orderingKey, endpoint: endpointId } = options;
  const keyOf = (index: number) => (key === undefined || index === 0 ? key : `${key}:${index + 1}`);
  let count = 0;
  let duplicates = 0;
  const summary = () =>
    `Published ${count - duplicates} of ${type}${duplicates > 0 ? `, and ${duplicates} had been before` : ""}.`;

  const progress = setInterval(() => count > 0 && console.error(`${count} so far...`), progressEveryMs);
  try {
    for await (const waiting of values) {
      while (waiting.length > 0) {
        const events = waiting
          .splice(0, batchSize)
          .map((data, index) => ({ type, data, orderingKey, endpointId, idempotencyKey: keyOf(count + index) }));
        const { data: receipts } = await client.publishEvents({ tenantId, events });
        count += receipts.length;
        duplicates += receipts.filter(({ duplicate }) => duplicate).length;
        // Waits for the reader, since the process exits without flushing.
        await new Promise((resolve) => process.stdout.write(receipts.map(({ id }) => `${id}\n`).join(""), resolve));
      }
    }
  } finally {
    clearInterval(progress);
    if (count > 0) console.error(summary());
  }
  if (count === 0) throw new SetupError("The input is empty. To send the catalogue's example, add --example.");
}
