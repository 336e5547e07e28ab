import { toCatalogueEntry } from "@/app/_components/catalogue-entry.tsx";
import { act } from "@/app/_server/call.ts";
import type { CatalogueEntry } from "@/components/subscriptions/type-picker.tsx";
import { listEventTypes } from "@/lib/event-types/read.ts";

/** A type past the first page can still be typed by name. A tenant that is only half typed has none. */
export async function loadCatalogue(tenantId: string): Promise<CatalogueEntry[]> {
  const result = await act(listEventTypes, { tenantId, limit: 250 });
  return result.ok ? result.data.data.map(toCatalogueEntry) : [];
}
