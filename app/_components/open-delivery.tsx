import { usePathname, useSearchParams } from "next/navigation";
import { withQuery } from "@/app/paths.ts";
import { JsonBlock } from "./json-block.tsx";

/** The URL's `delivery`, as props for a `DeliveriesTable`. Opening one leaves the list behind it as it is. */
export function useOpenDelivery() {
  const pathname = usePathname();
  const query = useSearchParams();
  return {
    currentId: query.get("delivery"),
    hrefOf: (delivery?: { id: string }) =>
      withQuery(pathname, { ...Object.fromEntries(query), delivery: delivery?.id }),
    onOpen: (href: string) => history.pushState(null, "", href),
  };
}

export function DeliveryBody({ body, bodyHidden }: { body: string | null; bodyHidden: boolean }) {
  if (body !== null) return <JsonBlock label="Request body" text={body} />;
  return (
    <p className="text-muted">
      {bodyHidden
        ? "The body holds personal data, which is hidden from your role."
        : "There is no body: its data was erased, or a code hook failed to shape it."}
    </p>
  );
}
