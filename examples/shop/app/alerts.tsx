import { and, eq, not } from "drizzle-orm";
import { alerts, db } from "@/lib/db";
import { customer } from "@/lib/shop";
import { dismissAlert } from "./actions";

export async function Alerts() {
  const open = await db
    .select()
    .from(alerts)
    .where(and(eq(alerts.customerId, customer.id), not(alerts.dismissed)))
    .orderBy(alerts.webhookId);

  return open.map(({ webhookId, message }) => (
    <form key={webhookId} action={dismissAlert.bind(null, webhookId)} className="alert">
      <p role="alert">{message}</p>
      <button type="submit">Dismiss</button>
    </form>
  ));
}
