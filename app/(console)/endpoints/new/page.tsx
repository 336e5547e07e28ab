import type { Metadata } from "next";
import { requireAllowed } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { createEndpoint } from "@/lib/endpoints/create.ts";
import { loadCatalogue } from "../../subscriptions/catalogue.tsx";
import { NewEndpointForm } from "./form.tsx";

export const metadata: Metadata = { title: "Add endpoint" };

export default async function NewEndpointPage(props: PageProps) {
  const [user, { tenant }] = await Promise.all([requireAllowed(createEndpoint), queryOf(props)]);
  return (
    <>
      <PageHeader title="Add endpoint" parent={{ href: paths.endpoints(tenant), label: "Endpoints" }} />
      <NewEndpointForm tenant={tenant} catalogue={await loadCatalogue(tenant ?? user.tenantId ?? "default")} />
    </>
  );
}
