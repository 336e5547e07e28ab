import { expect, test } from "vitest";
import { readJsonValues } from "./json-input.ts";

async function read(input, chunkBytes = 1) {
  const bytes = Buffer.from(input);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunkBytes) chunks.push(bytes.subarray(at, at + chunkBytes));
  const texts = [];
  for await (const values of readJsonValues(chunks)) texts.push(...values.map(({ text }) => text));
  return texts;
}

test.each([
  ['{"id":9007199254740993}\n{"é":1.10}\n', ['{"id":9007199254740993}', '{"é":1.10}']],
  ['\uFEFF\r\n 1 \r\n\r\n"a\u2028b"\r2', ["1", '"a\u2028b"', "2"]],
  ['\uFEFF{\r\n  "id": 1\r\n}\r\n', ['{\n  "id": 1\n}']],
  ["[\n1,\n2\n]", ["[\n1,\n2\n]"]],
  [" \n", []],
])("%j is read the same, wherever its chunks end", async (input, expected) => {
  expect([await read(input), await read(input, 100)]).toEqual([expected, expected]);
});

test("a fault is named with its place", async () => {
  await expect(read('1\n\n{"a" 1}')).rejects.toThrow("Line 3: Not valid JSON: expected a colon at column 6.");
  await expect(read('\n{\n"a": }')).rejects.toThrow("line 3, column 6");
  await expect(read(Buffer.from("\uFEFF{}", "utf16le"))).rejects.toThrow("not UTF-8");
  await expect(read("1".repeat(3e6), 1e6)).rejects.toThrow("1 MiB");
});
