import { toCatalogueEntry } from "@/app/_components/catalogue-entry.tsx";
import { useRead } from "../_session/use-portal.ts";

/** A type past the first page can still be typed by name. */
export function useCatalogue() {
  const { data, error } = useRead("listEventTypes", { limit: 250 }, false);
  return { data: data?.data.map(toCatalogueEntry), error };
}
