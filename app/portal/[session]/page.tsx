"use client";

import { Plus, Webhook } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { EndpointsTable } from "@/components/endpoints/table.tsx";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { Loaded } from "../_parts/loaded.tsx";
import { usePortal, useRead } from "../_session/use-portal.ts";

export default function EndpointsPage() {
  const { paths, mayManage } = usePortal();
  const cursor = useSearchParams().get("cursor") ?? undefined;
  const add = mayManage && (
    <ButtonLink variant="primary" href={paths.newEndpoint}>
      <Plus /> Add endpoint
    </ButtonLink>
  );
  const empty = (
    <EmptyState icon={Webhook} title="No endpoints yet">
      An endpoint is a URL of yours that receives signed events. {mayManage && "Add one, then send it a test."}
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Endpoints" actions={add} />
      <Loaded read={useRead("listEndpoints", { cursor, withActivity: true })}>
        {({ data, nextCursor }) => (
          <Card flush>
            <EndpointsTable endpoints={data} hrefOf={({ id }) => paths.endpoint(id)} empty={empty} />
            <Pager nextCursor={nextCursor} />
          </Card>
        )}
      </Loaded>
    </>
  );
}
