import { randomBytes, randomInt } from "node:crypto";

const id = (prefix: string) => `${prefix}_${randomBytes(6).toString("hex")}`;
const oneOf = <Item>(...items: Item[]) => items[randomInt(items.length)] as Item;

const products = [
  { sku: "MUG-350", name: "Stoneware mug", unitAmount: 1800 },
  { sku: "KTL-090", name: "Gooseneck kettle", unitAmount: 6400 },
  { sku: "FLT-100", name: "Paper filters", unitAmount: 650 },
  { sku: "GRD-002", name: "Hand grinder", unitAmount: 11_900 },
];

function order() {
  const items = products.slice(randomInt(products.length)).map((item) => ({ ...item, quantity: randomInt(1, 4) }));
  const amount = items.reduce((sum, { unitAmount, quantity }) => sum + unitAmount * quantity, 0);
  return { orderId: id("ord"), customerId: id("cus"), amount, currency: oneOf("EUR", "GBP", "USD"), items };
}

function payment() {
  const { orderId, amount, currency } = order();
  return { paymentId: id("pay"), orderId, amount, currency, method: oneOf("card", "card", "bank_transfer") };
}

const parcel = () => ({ shipmentId: id("shp"), orderId: id("ord"), weightGrams: randomInt(200, 4000) });

/** What a commerce platform would tell its merchants. `percent` is the type's share of the traffic. */
export const sampleTypes = [
  { type: "order.created", percent: 30, description: "A customer placed an order.", data: order },
  {
    type: "order.cancelled",
    percent: 3,
    description: "An order was cancelled before it shipped.",
    data: () => ({ orderId: id("ord"), reason: oneOf("customer_request", "out_of_stock", "payment_failed") }),
  },
  { type: "payment.succeeded", percent: 25, description: "A payment was captured.", data: payment },
  {
    type: "payment.failed",
    percent: 4,
    description: "A payment was declined.",
    data: () => ({ ...payment(), declineCode: oneOf("insufficient_funds", "expired_card", "do_not_honour") }),
  },
  {
    type: "shipment.dispatched",
    percent: 14,
    description: "A parcel left the warehouse.",
    data: () => ({ ...parcel(), service: oneOf("standard", "express") }),
  },
  { type: "shipment.delivered", percent: 12, description: "A parcel reached the customer.", data: parcel },
  {
    type: "invoice.issued",
    percent: 8,
    description: "An invoice is ready.",
    data: () => ({ invoiceId: id("inv"), ...order(), dueInDays: oneOf(14, 30) }),
  },
  {
    type: "inventory.low",
    percent: 4,
    description: "A product fell below its reorder level.",
    data: () => ({ sku: oneOf(...products).sku, available: randomInt(10), reorderLevel: 10 }),
  },
];

const typeByPercentile = sampleTypes.flatMap((sample) => Array.from({ length: sample.percent }, () => sample));

export function sampleEvent(): { type: string; data: object } {
  const { type, data } = oneOf(...typeByPercentile);
  return { type, data: data() };
}
