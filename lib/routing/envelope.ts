export interface Enveloped {
  eventId: string;
  eventType: string;
  publishedAt: Date;
  /** The catalogue's version of the type when the event was routed, as JSON. */
  eventVersion?: string | null;
}

/** The body that a receiver gets. `data` is spliced in as text; ids and types hold nothing that JSON would escape. */
export function envelope({ eventId, eventType, publishedAt, eventVersion }: Enveloped, data: string): string {
  const version = eventVersion ? `,"version":${eventVersion}` : "";
  return `{"id":"${eventId}","type":"${eventType}","timestamp":"${publishedAt.toISOString()}"${version},"data":${data}}`;
}
