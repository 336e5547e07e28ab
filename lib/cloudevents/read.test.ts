import { expect, it } from "vitest";
import { amqpAttributes, httpAttributes, readCloudEvent, structuredType } from "./read.ts";

const attributes = { specversion: "1.0", id: "1", source: "/shop", type: "paid" };

function structured(changes, contentType = `${structuredType}; charset=UTF-8`) {
  const body = Buffer.from(`\uFEFF${JSON.stringify({ ...attributes, ...changes })}\r\n`);
  return readCloudEvent({ contentType, body, attribute: amqpAttributes() });
}

function binary(body, contentType, prefix = "ce-") {
  const headers = Object.fromEntries(Object.entries(attributes).map(([name, value]) => [prefix + name, value]));
  return readCloudEvent({ contentType, body: Buffer.from(body), attribute: amqpAttributes(headers) });
}

it.each(["cloudEvents_", "cloudEvents:", "ce-", "ce_"])("reads binary mode under %s like structured mode", (prefix) => {
  expect(binary('{"a":1}', "application/json", prefix)).toEqual(structured({ data: { a: 1 } }));
});

it.each([
  ["", undefined, "null"],
  ["1.10", "application/vnd.shop+json", "1.10"],
  ["héllo", "text/plain", '"héllo"'],
  ["abc", "application/protobuf", '{"contentType":"application/protobuf","base64":"YWJj"}'],
  [[0xff], undefined, '{"contentType":null,"base64":"/w=="}'],
])("gives %j of type %s the same data in both modes", (body, datacontenttype, data) => {
  expect(binary(body, datacontenttype).data).toBe(data);
  expect(structured({ datacontenttype, data_base64: Buffer.from(body).toString("base64") }).data).toBe(data);
});

it("orders by the partition key, or else the subject", () => {
  expect(structured({ subject: "s", partitionkey: "p" }).orderingKey).toBe("p");
  expect(structured({ subject: "s" }, "application/json").orderingKey).toBe("s");
});

it("decodes the quoting and the percent-encoding of an HTTP header", () => {
  expect(httpAttributes(() => '"Euro%20%E2%82%AC \\"100%"')("subject")).toBe('Euro € "100%');
});

it.each([
  [{ specversion: "0.3" }, "specversion"],
  [{ id: "" }, "id"],
  [{ source: null }, "source"],
  [{ type: {} }, "type"],
  [{ data_base64: "not base64!" }, "data_base64"],
])("names the attribute at fault in %j", (changes, path) => {
  expect(() => structured(changes)).toThrow(`${path}: `);
});

it("refuses a batch", () => {
  expect(() => structured({}, "application/cloudevents-batch+json")).toThrow("one CloudEvent at a time");
});
