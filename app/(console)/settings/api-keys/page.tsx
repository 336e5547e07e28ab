import { Ban, KeyRound, Plus } from "lucide-react";
import type { Metadata } from "next";
import { load, requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { Status } from "@/components/ui/badge.tsx";
import { Card } from "@/components/ui/card.tsx";
import { Code } from "@/components/ui/code.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { ActionMenu, MenuItem } from "@/components/ui/menu.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { type Column, Table } from "@/components/ui/table.tsx";
import { Time } from "@/components/ui/time.tsx";
import { can } from "@/lib/access/principal.ts";
import { listApiKeys } from "@/lib/api-keys/list.ts";
import type { ApiKey } from "@/lib/api-keys/resource.ts";
import { roleChoices } from "../roles.ts";
import { CreateKeyDialog, RevokeKeyDialog } from "./dialogs.tsx";

export const metadata: Metadata = { title: "API keys" };

const columns: Column<ApiKey>[] = [
  { label: "State", kind: "compact", cell: ({ state }) => <Status of={state} /> },
  { label: "Name", kind: "title", cell: ({ name }) => <span className="font-medium">{name}</span> },
  { label: "Key", cell: ({ hint }) => <Code>…{hint}</Code> },
  { label: "Role", cell: ({ role }) => roleChoices[role].label },
  { label: "Tenant", cell: ({ tenantId }) => (tenantId ? <Code>{tenantId}</Code> : "Whole instance") },
  { label: "Created", kind: "number", cell: ({ createdAt }) => <Time value={createdAt} /> },
  {
    label: "Ends",
    kind: "number",
    cell: ({ revokedAt, expiresAt }) => {
      const end = revokedAt ?? expiresAt;
      return end ? <Time value={end} /> : "Never";
    },
  },
];

const actionsColumn: Column<ApiKey> = {
  label: "Actions",
  kind: "actions",
  cell: (apiKey) =>
    apiKey.state === "active" && (
      <ActionMenu label={`Actions for ${apiKey.name}`}>
        <MenuItem destructive dialog={<RevokeKeyDialog apiKey={apiKey} />}>
          <Ban /> Revoke
        </MenuItem>
      </ActionMenu>
    ),
};

export default async function ApiKeysPage(props: PageProps) {
  const { tenant: tenantId, cursor } = await queryOf(props);
  const [user, page] = await Promise.all([requireUser(), load(listApiKeys, { tenantId, cursor })]);
  const isAdmin = can(user, "webhooks.admin");
  const create = (
    <DialogButton variant="primary" dialog={<CreateKeyDialog />}>
      <Plus /> Create key
    </DialogButton>
  );
  return (
    <Card flush title="API keys" description="For the REST API, as a bearer token." actions={isAdmin && create}>
      <Table
        label="API keys"
        columns={isAdmin ? [...columns, actionsColumn] : columns}
        rows={page.data}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={KeyRound} title="No API keys yet">
            An admin can create one for each service that publishes events or manages endpoints.
          </EmptyState>
        }
      />
      <Pager nextCursor={page.nextCursor} />
    </Card>
  );
}
