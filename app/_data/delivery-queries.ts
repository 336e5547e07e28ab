import { listDeliveries } from "@/lib/deliveries/read.ts";

export const deliveryQueries = { deliveries: listDeliveries };
