import { toCatalogueEntry } from "@/app/_components/catalogue-entry.tsx";
import { load } from "@/app/_server/call.ts";
import type { CatalogueEntry } from "@/components/subscriptions/type-picker.tsx";
import { listEventTypes } from "@/lib/event-types/read.ts";

/** A type past the first page can still be typed by name. */
export async function loadCatalogue(tenantId: string): Promise<CatalogueEntry[]> {
  const { data: types } = await load(listEventTypes, { tenantId, limit: 250 });
  return types.map(toCatalogueEntry);
}
