"use client";

import { useState } from "react";
import { TenantInput } from "@/app/_components/tenant-input.tsx";
import { useUser } from "@/app/_components/user.tsx";
import { paths } from "@/app/paths.ts";
import { NewEndpoint } from "@/components/endpoints/new-endpoint.tsx";
import { type CatalogueEntry, EventTypePicker } from "@/components/subscriptions/type-picker.tsx";
import { Field } from "@/components/ui/field.tsx";
import { useDebounced } from "@/components/ui/hooks.ts";
import { snippets } from "@/lib/signing/snippets.ts";
import { useCatalogue } from "../../subscriptions/use-catalogue.ts";
import { createEndpointAction } from "../actions.ts";
import { usePrivileges } from "../allowed.ts";

export function NewEndpointForm({ tenant, catalogue }: { tenant?: string; catalogue: CatalogueEntry[] }) {
  const { tenantId: ownTenant } = useUser();
  const [tenantId, setTenantId] = useState(tenant ?? "default");
  const types = useCatalogue(useDebounced(tenantId.trim(), 300), catalogue);
  const tenantField = ownTenant ? (
    <input type="hidden" name="tenantId" value={ownTenant} />
  ) : (
    <Field name="tenantId" label="Tenant" hint="It receives only this tenant's events.">
      <TenantInput defaultValue={tenantId} onChange={setTenantId} />
    </Field>
  );
  return (
    <NewEndpoint
      create={createEndpointAction}
      privileges={usePrivileges()}
      snippets={snippets}
      listHref={paths.endpoints(tenant)}
      hrefOf={(endpoint) => paths.endpoint(endpoint.tenantId, endpoint.id)}
      tenantField={tenantField}
    >
      <EventTypePicker catalogue={types} defaultValue={["*"]} />
    </NewEndpoint>
  );
}
