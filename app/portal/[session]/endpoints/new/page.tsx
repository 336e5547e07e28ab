"use client";

import { withSettings } from "@/app/_forms/endpoint.ts";
import { fieldsOf } from "@/app/_forms/fields.ts";
import { useCatalogue } from "@/app/portal/_parts/catalogue.ts";
import { generatedSecretOf, privileges } from "@/app/portal/_parts/customer.ts";
import { Loaded } from "@/app/portal/_parts/loaded.tsx";
import { usePortal } from "@/app/portal/_session/use-portal.ts";
import { NewEndpoint } from "@/components/endpoints/new-endpoint.tsx";
import { splitWords } from "@/components/lists.ts";
import { EventTypePicker } from "@/components/subscriptions/type-picker.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { snippets } from "@/lib/signing/snippets.ts";

export default function NewEndpointPage() {
  const { call, paths, mayManage } = usePortal();
  const types = useCatalogue();

  function create(form: FormData) {
    const { eventTypes } = fieldsOf(form);
    const choices = { ...generatedSecretOf(form), eventTypes: eventTypes && splitWords(eventTypes) };
    return withSettings(form, (settings) => call("createEndpoint", { ...settings, ...choices }));
  }

  if (!mayManage) return <Notice tone="neutral">This portal is read-only.</Notice>;
  return (
    <>
      <PageHeader title="Add endpoint" parent={{ href: paths.endpoints, label: "Endpoints" }} />
      <Loaded read={types}>
        {(catalogue) => (
          <NewEndpoint
            create={create}
            privileges={privileges}
            snippets={snippets}
            listHref={paths.endpoints}
            hrefOf={({ id }) => paths.endpoint(id)}
          >
            <EventTypePicker catalogue={catalogue} defaultValue={["*"]} />
          </NewEndpoint>
        )}
      </Loaded>
    </>
  );
}
