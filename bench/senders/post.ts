import { createHmac } from "node:crypto";
import { Pool } from "undici";
import { envelope } from "../../lib/routing/envelope.ts";
import type { ReceiverAddress } from "../harness/reception.ts";
import { eventType, type Target } from "../traffic/workload.ts";

export const requestsAtOnce = 256;

interface Message {
  eventId: string;
  publishedAt: Date;
  data: string;
}

export type Post = (message: Message) => Promise<{ status: number; excerpt: string }>;

/** How the baseline and the ceiling sign and send: one undici pool, through `dispatch`, which is its fastest call. */
export function createPoster({ origin, ca }: ReceiverAddress): (target: Target) => Post {
  const pool = new Pool(origin, { connections: requestsAtOnce, connect: { ca } });

  return ({ url, secret }) => {
    const path = new URL(url).pathname;
    const key = Buffer.from(secret.slice("whsec_".length), "base64");

    return ({ eventId, publishedAt, data }) => {
      const body = Buffer.from(envelope({ eventId, eventType, publishedAt }, data));
      const timestamp = String(Math.floor(Date.now() / 1000));
      const signature = createHmac("sha256", key).update(`${eventId}.${timestamp}.`).update(body).digest("base64");
      const headers = {
        "content-type": "application/json",
        "user-agent": "bench",
        "webhook-id": eventId,
        "webhook-timestamp": timestamp,
        "webhook-signature": `v1,${signature}`,
      };
      return new Promise((resolve, reject) => {
        const reply = { status: 0, excerpt: "" };
        pool.dispatch(
          { method: "POST", path, headers, body },
          {
            onRequestStart() {},
            onResponseStart(_, status) {
              reply.status = status;
            },
            onResponseData(_, chunk) {
              reply.excerpt += chunk;
            },
            onResponseEnd: () => resolve(reply),
            onResponseError: (_, error) => reject(error),
          },
        );
      });
    };
  };
}
