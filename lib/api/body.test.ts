import { HonoRequest } from "hono/request";
import { expect, test } from "vitest";
import { readBytes } from "./body.ts";

const mebibyte = new Uint8Array(1024 * 1024);
const read = (body) =>
  readBytes(new HonoRequest(new Request("http://localhost/", { method: "POST", body, duplex: "half" })), 2 ** 20);

test("while 64 MiB of uploads are unfinished, large bodies are refused and small ones are not", async () => {
  const uploads = [];
  for (let count = 0; count < 65; count++) {
    const { readable, writable } = new TransformStream();
    const upload = { writer: writable.getWriter(), body: read(readable) };
    await upload.writer.write(mebibyte);
    uploads.push(upload);
  }

  await expect(read(mebibyte)).rejects.toMatchObject({ status: 429 });
  expect(await read("{}")).toHaveLength(2);

  for (const { writer, body } of uploads) {
    await writer.close();
    expect((await body).length).toBe(mebibyte.length);
  }
  expect((await read(mebibyte)).length).toBe(mebibyte.length);
});
