"use server";

import { and, eq } from "drizzle-orm";
import { refresh } from "next/cache";
import { alerts, db, orders } from "@/lib/db";
import { customer, products } from "@/lib/shop";
import { webhooks } from "@/lib/webhooks";

export async function placeOrder(form: FormData) {
  const product = products.find(({ name }) => name === form.get("product"));
  if (!product) throw new Error("The shop has no such product.");

  // The order and its event commit together, or neither does.
  await db.transaction(async (tx) => {
    const [order] = await tx
      .insert(orders)
      .values({ customerId: customer.id, product: product.name, totalCents: product.priceCents })
      .returning();
    await webhooks.fire("order.created", order, { tenant: customer.id, tx });
  });
  refresh();
}

export async function dismissAlert(webhookId: string) {
  await db
    .update(alerts)
    .set({ dismissed: true })
    .where(and(eq(alerts.webhookId, webhookId), eq(alerts.customerId, customer.id)));
  refresh();
}
