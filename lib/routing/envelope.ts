export interface Enveloped {
  eventId: string;
  eventType: string;
  publishedAt: Date;
  /** The catalogue's version of the type when the event was routed, as JSON. */
  eventVersion?: string | null;
}

/** The body that a receiver gets. `data` is spliced in as text. */
export function envelope(event: Enveloped, data: string): string {
  return `${opening(event)}${data}}`;
}

const closingBrace = 0x7d;

/** The same for data that is UTF-8 already, which then needs neither decoding nor encoding. */
export function envelopeBytes(event: Enveloped, data: Uint8Array): Buffer {
  const start = opening(event);
  const startBytes = Buffer.byteLength(start);
  const body = Buffer.allocUnsafe(startBytes + data.length + 1);
  body.write(start);
  body.set(data, startBytes);
  body[body.length - 1] = closingBrace;
  return body;
}

/** Ids and types hold nothing that JSON would escape. */
function opening({ eventId, eventType, publishedAt, eventVersion }: Enveloped): string {
  const version = eventVersion ? `,"version":${eventVersion}` : "";
  return `{"id":"${eventId}","type":"${eventType}","timestamp":"${publishedAt.toISOString()}"${version},"data":`;
}
