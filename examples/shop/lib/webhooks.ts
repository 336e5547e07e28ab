import { createWebhooks } from "hookwell";
import { z } from "zod";

export const webhooks = createWebhooks({
  events: {
    "order.created": z.object({ id: z.int(), product: z.string(), totalCents: z.int(), placedAt: z.date() }).meta({
      description: "An order was placed.",
      example: { id: 1001, product: "Huila", totalCents: 2900, placedAt: "2027-01-02T09:30:00.000Z" },
    }),
  },
});
