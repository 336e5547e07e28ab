import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/inputs.ts";
import { paths } from "@/app/paths.ts";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { createEndpoint } from "@/lib/endpoints/create.ts";
import { isAllowed } from "@/lib/operation.ts";
import { loadCatalogue } from "../../subscriptions/catalogue.tsx";
import { NewEndpointForm } from "./form.tsx";

export const metadata: Metadata = { title: "Add endpoint" };

export default async function NewEndpointPage(props: PageProps) {
  const [user, { tenant }] = await Promise.all([requireUser(), queryOf(props)]);
  if (!isAllowed(user, createEndpoint)) redirect(paths.noAccess);
  return (
    <>
      <PageHeader title="Add endpoint" parent={{ href: paths.endpoints(tenant), label: "Endpoints" }} />
      <NewEndpointForm tenant={tenant} catalogue={await loadCatalogue(tenant ?? user.tenantId ?? "default")} />
    </>
  );
}
