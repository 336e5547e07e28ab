// What three witnesses saw of a run. Times are milliseconds since 1970, on the one machine that they all share.

export interface Evidence {
  /** From whoever set the run up. */
  endpoints: Endpoint[];
  replays: Replay[];
  /** From the publishers. */
  publications: Publication[];
  /** From the receivers, in the order of arrival. */
  arrivals: Arrival[];
  /** From the database's raw rows, those that retention purged included. */
  events: { id: string; serial: number }[];
  deliveries: { eventId: string; endpointId: string; status: string }[];
  attempts: Attempt[];
  /** From the API behind the dashboard. With no `endpointId`, the whole instance's. */
  totals: Totals[];
}

/** It subscribes to everything in its tenant. */
export interface Endpoint {
  id: string;
  tenant: string;
  /** Every secret that it was ever given. */
  secrets: string[];
  ordering?: "endpoint" | "key";
  rateLimit?: { limit: number; periodSeconds: number };
}

/** A bulk replay that was asked for, by time of publishing. */
export interface Replay {
  endpointId: string;
  since: number;
  until: number;
}

export interface Publication {
  /** Travels in the event's data, since not every door tells the publisher an id. */
  serial: number;
  door: string;
  tenant: string;
  orderingKey?: string;
  startedAt: number;
  endedAt: number;
  /** With no answer, the event may be stored or not. If it is, it must arrive. */
  outcome: "acknowledged" | "rolled back" | "unanswered";
  eventId?: string;
}

export interface Arrival {
  endpointId: string;
  at: number;
  /** The four `webhook-` headers. */
  eventId: string;
  timestamp: string;
  signature: string;
  attempt: number;
  body: string;
  /** What the receiver answered. */
  status: number;
}

export interface Attempt {
  eventId: string;
  endpointId: string;
  number: number;
  claimedAt: number;
  outcome: string | null;
  httpStatus: number | null;
}

export interface Totals {
  endpointId?: string;
  delivered: number;
  failed: number;
  deadLetters: number;
}
