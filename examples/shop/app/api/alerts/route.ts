import { verifyRequest, WebhookVerificationError } from "hookwell/verify";
import { alerts, db } from "@/lib/db";

const troubles: Record<string, string> = {
  "webhooks.endpoint.unhealthy": "keeps failing",
  "webhooks.endpoint.disabled": "was disabled",
  "webhooks.delivery.dead_letter": "missed an order",
};

export async function POST(request: Request) {
  try {
    const { id, body } = await verifyRequest(request, process.env.ALERT_SECRET ?? "");
    const { type, data } = JSON.parse(body);
    if (troubles[type]) {
      const answer = data.lastHttpStatus ? ` It last answered ${data.lastHttpStatus}.` : "";
      const message = `Your endpoint “${data.endpointName ?? data.origin}” ${troubles[type]}.${answer}`;
      // An alert can arrive twice, with the same id.
      await db.insert(alerts).values({ webhookId: id, customerId: data.tenantId, message }).onConflictDoNothing();
    }
    return new Response(null, { status: 204 });
  } catch (error) {
    if (error instanceof WebhookVerificationError) return new Response(error.code, { status: 401 });
    throw error;
  }
}
