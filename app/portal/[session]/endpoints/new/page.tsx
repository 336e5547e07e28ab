"use client";

import { fieldsOf } from "@/app/_server/inputs.ts";
import { listOf, withSettings } from "@/app/(console)/endpoints/inputs.ts";
import { useCatalogue } from "@/app/portal/_parts/catalogue.ts";
import { privileges, secretChoiceOf } from "@/app/portal/_parts/customer.ts";
import { Loaded } from "@/app/portal/_parts/loaded.tsx";
import { usePortal } from "@/app/portal/_session/use-portal.ts";
import { NewEndpoint } from "@/components/endpoints/new-endpoint.tsx";
import { EventTypePicker } from "@/components/subscriptions/type-picker.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { snippets } from "@/lib/signing/snippets.ts";

export default function NewEndpointPage() {
  const { call, paths } = usePortal();

  function create(form: FormData) {
    const { eventTypes } = fieldsOf(form);
    const choices = { ...secretChoiceOf(form), eventTypes: eventTypes && listOf(eventTypes) };
    return withSettings(form, (settings) => call("createEndpoint", { ...settings, ...choices }));
  }

  return (
    <>
      <PageHeader title="Add endpoint" parent={{ href: paths.endpoints, label: "Endpoints" }} />
      <Loaded read={useCatalogue()}>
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
