"use client";

import { useState } from "react";
import { JsonBlock } from "@/app/_components/json-block.tsx";
import { useUser } from "@/app/_components/user.tsx";
import { paths } from "@/app/paths.ts";
import type { Settings, SubscriptionView } from "@/components/subscriptions/draft.ts";
import { SubscriptionForm } from "@/components/subscriptions/form.tsx";
import type { CatalogueEntry } from "@/components/subscriptions/type-picker.tsx";
import { Card } from "@/components/ui/card.tsx";
import { Field, Select } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { can, isInstanceAdmin } from "@/lib/access/principal.ts";
import type { EndpointRef } from "@/lib/endpoints/lock.ts";
import { operators } from "@/lib/filters/operators.ts";
import { createSubscriptionAction, previewSubscriptionAction, updateSubscriptionAction } from "./actions.ts";
import { useCatalogue } from "./use-catalogue.ts";

interface EditorProps {
  catalogue: CatalogueEntry[];
  endpoint: EndpointRef;
  subscription?: SubscriptionView;
  /** For a new subscription: the endpoints that it could be for. */
  choices?: (EndpointRef & { label: string })[];
}

export function SubscriptionEditor({ catalogue, endpoint, subscription, choices }: EditorProps) {
  const user = useUser();
  const [{ tenantId, endpointId }, setEndpoint] = useState(endpoint);
  const mayManage = can(user, "webhooks.manage");
  const isFixed = Boolean(subscription?.lockKeys) && !isInstanceAdmin(user);
  const backHref = paths.endpoint(tenantId, endpointId, { tab: "subscriptions" });
  const save = (settings: Settings) =>
    subscription
      ? updateSubscriptionAction({ tenantId, subscriptionId: subscription.id }, settings)
      : createSubscriptionAction({ tenantId, endpointId }, settings);

  return (
    <SubscriptionForm
      subscription={subscription}
      catalogue={useCatalogue(tenantId, catalogue)}
      operators={operators}
      showsLockKeys={isInstanceAdmin(user)}
      previewer={{
        scope: tenantId,
        run: (settings) => previewSubscriptionAction(tenantId, settings),
        showBody: (json) => <JsonBlock label="Request body" text={json} />,
      }}
      save={mayManage && !isFixed ? save : undefined}
      backHref={backHref}
    >
      {mayManage && isFixed && (
        <Notice tone="neutral">It holds keys to record locks, so only an admin of the instance can change it.</Notice>
      )}
      {choices && (
        <Card>
          <Field name="endpointId" label="Endpoint">
            <Select
              value={endpointId}
              onChange={({ target }) => setEndpoint(choices[target.selectedIndex] ?? endpoint)}
            >
              {choices.map((choice) => (
                <option key={choice.endpointId} value={choice.endpointId}>
                  {choice.label}
                </option>
              ))}
            </Select>
          </Field>
        </Card>
      )}
    </SubscriptionForm>
  );
}
