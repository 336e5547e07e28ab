export interface Enveloped {
  eventId: string;
  eventType: string;
  publishedAt: Date;
}

/** The body that a receiver gets. `data` is spliced in as text; ids and types hold nothing that JSON would escape. */
export function envelope({ eventId, eventType, publishedAt }: Enveloped, data: string): string {
  return `{"id":"${eventId}","type":"${eventType}","timestamp":"${publishedAt.toISOString()}","data":${data}}`;
}
