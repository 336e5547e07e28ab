import { isUtf8 } from "node:buffer";
import { unescape as percentDecode } from "node:querystring";
import type { Arrival } from "../inbound/arrival.ts";
import { isJsonType, mediaTypeOf, readJson, readPayload, textAt } from "../inbound/payload.ts";
import type { ExactValue } from "../json/exact.ts";
import { stringify } from "../json/raw.ts";
import { decodeUtf8 } from "../json/utf8.ts";
import { invalidField } from "../problem.ts";

export const structuredType = "application/cloudevents+json";

/** A request or a broker's message. */
export interface Carrier {
  contentType: string | undefined;
  body: Uint8Array;
  /** Reads an attribute from wherever this protocol's binary mode puts it. */
  attribute(name: string): string | undefined;
}

export interface CloudEvent extends Arrival {
  source: string;
}

export function httpAttributes(header: (name: string) => string | undefined): Carrier["attribute"] {
  return (name) => {
    const value = header(`ce-${name}`);
    const quoted = value && /^"(.*)"$/.exec(value)?.[1];
    return value && percentDecode(quoted?.replace(/\\(.)/g, "$1") ?? value);
  };
}

/** AMQP 0-9-1 has no binding of its own, so publishers borrow the prefix of AMQP 1.0's, HTTP's or Kafka's. */
export function amqpAttributes(headers: Record<string, unknown> = {}): Carrier["attribute"] {
  return (name) => {
    const value = ["cloudEvents_", "cloudEvents:", "ce-", "ce_"]
      .map((prefix) => headers[prefix + name])
      .find((found) => typeof found === "string" || typeof found === "number" || Buffer.isBuffer(found));
    return value?.toString();
  };
}

export function isCloudEvent({ contentType, attribute }: Carrier): boolean {
  return mediaTypeOf(contentType).startsWith("application/cloudevents") || attribute("specversion") !== undefined;
}

/** Reads a CloudEvent 1.0 in structured or binary mode. Both give the same result. */
export function readCloudEvent({ contentType, body, attribute }: Carrier): CloudEvent {
  const mediaType = mediaTypeOf(contentType);
  const isStructured = mediaType === structuredType;
  if (!isStructured && mediaType.startsWith("application/cloudevents")) {
    throw invalidField("", `Send one CloudEvent at a time, as ${structuredType} or in binary mode.`);
  }
  if (!isStructured && attribute("specversion") !== undefined) return assemble(attribute, dataOf(body, contentType));

  const envelope = readJson(decodeUtf8(body));
  return assemble((name) => textAt(envelope, name), envelope.get("data")?.text ?? decodedData(envelope));
}

function assemble(attribute: Carrier["attribute"], data: string): CloudEvent {
  const required = (name: string) => {
    const value = attribute(name);
    if (!value) throw invalidField(name, "A CloudEvent must have this attribute.");
    return value;
  };
  if (required("specversion") !== "1.0") throw invalidField("specversion", "Must be 1.0.");
  const source = required("source");
  const orderingKey = attribute("partitionkey") || attribute("subject") || undefined;
  return { source, type: required("type"), identity: [source, required("id")], orderingKey, data };
}

function decodedData(envelope: ExactValue): string {
  const encoded = textAt(envelope, "data_base64") ?? "";
  if (!/^[A-Za-z0-9+/\s]*={0,2}$/.test(encoded.trim())) throw invalidField("data_base64", "Must be base64.");
  return dataOf(Buffer.from(encoded, "base64"), textAt(envelope, "datacontenttype"));
}

function dataOf(bytes: Uint8Array, contentType: string | undefined): string {
  const mediaType = mediaTypeOf(contentType);
  // The declared type decides, so that one type of event keeps one shape even when its bytes happen to be UTF-8.
  const isText = /^$|^text\/|[/+]xml$|urlencoded$/.test(mediaType) && isUtf8(bytes);
  if (isText || isJsonType(mediaType) || bytes.length === 0) return readPayload(bytes, contentType).text;
  return stringify({ contentType: contentType ?? null, base64: Buffer.from(bytes).toString("base64") });
}
