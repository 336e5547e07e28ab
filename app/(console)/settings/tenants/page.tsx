import { Building2, Pencil, Plus, Trash2 } from "lucide-react";
import type { Metadata } from "next";
import { TextFilter } from "@/app/_components/filters.tsx";
import { load, requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Card } from "@/components/ui/card.tsx";
import { Id } from "@/components/ui/copy.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { RowLink } from "@/components/ui/link.tsx";
import { ActionMenu, MenuItem } from "@/components/ui/menu.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { type Column, Table } from "@/components/ui/table.tsx";
import { Time } from "@/components/ui/time.tsx";
import { isInstanceAdmin } from "@/lib/access/principal.ts";
import { listTenants } from "@/lib/tenants/read.ts";
import type { Tenant } from "@/lib/tenants/resource.ts";
import { AddTenantDialog, DeleteTenantDialog, RenameTenantDialog } from "./dialogs.tsx";

export const metadata: Metadata = { title: "Tenants" };

const isBuiltIn = ({ id }: Tenant) => id === "default" || id === "system";

const columns: Column<Tenant>[] = [
  {
    label: "Name",
    kind: "title",
    cell: (tenant) => (
      <>
        <RowLink href={paths.home(tenant.id)} className="mr-1">
          {tenant.name || tenant.id}
        </RowLink>{" "}
        {isBuiltIn(tenant) && <Badge>Built in</Badge>}
      </>
    ),
  },
  { label: "Id", cell: ({ id }) => <Id value={id} /> },
  { label: "Created", kind: "number", cell: ({ createdAt }) => <Time value={createdAt} /> },
];

const actionsColumn: Column<Tenant> = {
  label: "Actions",
  kind: "actions",
  cell: (tenant) => (
    <ActionMenu label={`Actions for ${tenant.id}`}>
      <MenuItem dialog={<RenameTenantDialog tenant={tenant} />}>
        <Pencil /> Rename
      </MenuItem>
      {!isBuiltIn(tenant) && (
        <MenuItem destructive dialog={<DeleteTenantDialog tenant={tenant} />}>
          <Trash2 /> Delete
        </MenuItem>
      )}
    </ActionMenu>
  ),
};

export default async function TenantsPage(props: PageProps) {
  const { search, cursor } = await queryOf(props);
  const [user, page] = await Promise.all([requireUser(), load(listTenants, { search: search?.slice(0, 200), cursor })]);
  const mayChange = isInstanceAdmin(user);
  return (
    <Card
      flush
      title="Tenants"
      description="Your customers. Each has its own endpoints and events, and sees no other's."
      actions={
        <div className="flex gap-2">
          <TextFilter name="search" label="Name or id" />
          {mayChange && (
            <DialogButton variant="primary" dialog={<AddTenantDialog />}>
              <Plus /> Add tenant
            </DialogButton>
          )}
        </div>
      }
    >
      <Table
        label="Tenants"
        columns={mayChange ? [...columns, actionsColumn] : columns}
        rows={page.data}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={Building2} title="No tenant matches">
            Publishing an event to a new id creates its tenant.
          </EmptyState>
        }
      />
      <Pager nextCursor={page.nextCursor} />
    </Card>
  );
}
