import { KeyRound, Plus, Shield, Trash2, Users } from "lucide-react";
import type { Metadata } from "next";
import { load, requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Card } from "@/components/ui/card.tsx";
import { Code } from "@/components/ui/code.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { ActionMenu, MenuItem } from "@/components/ui/menu.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { type Column, Table } from "@/components/ui/table.tsx";
import { Time } from "@/components/ui/time.tsx";
import { sharedRuntime } from "@/lib/runtime.ts";
import { listUsers } from "@/lib/users/manage.ts";
import type { User } from "@/lib/users/user.ts";
import { roleChoices } from "../roles.ts";
import { AddUserDialog, ChangeAccessDialog, RemoveUserDialog, SetPasswordDialog } from "./dialogs.tsx";

export const metadata: Metadata = { title: "Users" };

export default async function UsersPage(props: PageProps) {
  const { cursor } = await queryOf(props);
  const [me, page] = await Promise.all([requireUser(), load(listUsers, { cursor })]);
  const hasOidc = sharedRuntime().settings.oidc !== undefined;

  return (
    <Card
      flush
      title="Users"
      description="Who can sign in to this console, and what each may do."
      actions={
        <DialogButton variant="primary" dialog={<AddUserDialog hasOidc={hasOidc} />}>
          <Plus /> Add user
        </DialogButton>
      }
    >
      <Table
        label="Users"
        columns={columnsFor(me.id)}
        rows={page.data}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={Users} title="No more users">
            Go back to the newest to see the others.
          </EmptyState>
        }
      />
      <Pager nextCursor={page.nextCursor} />
    </Card>
  );
}

function columnsFor(myId: string): Column<User>[] {
  return [
    {
      label: "Email",
      kind: "title",
      cell: ({ id, email }) => (
        <>
          <span className="mr-1 font-medium">{email}</span> {id === myId && <Badge>You</Badge>}
        </>
      ),
    },
    { label: "Role", cell: ({ role }) => roleChoices[role].label },
    { label: "Tenant", cell: ({ tenantId }) => (tenantId ? <Code>{tenantId}</Code> : "Whole instance") },
    { label: "Signs in with", cell: ({ hasPassword }) => (hasPassword ? "Password" : "Single sign-on") },
    {
      label: "Last sign-in",
      kind: "compact",
      cell: ({ lastSignedInAt: at }) => <span className="text-muted">{at ? <Time value={at} /> : "Never"}</span>,
    },
    { label: "Actions", kind: "actions", cell: (user) => <UserActions user={user} /> },
  ];
}

function UserActions({ user }: { user: User }) {
  return (
    <ActionMenu label={`Actions for ${user.email}`}>
      <MenuItem dialog={<ChangeAccessDialog user={user} />}>
        <Shield /> Change access
      </MenuItem>
      <MenuItem dialog={<SetPasswordDialog user={user} />}>
        <KeyRound /> Set password
      </MenuItem>
      <MenuItem destructive dialog={<RemoveUserDialog user={user} />}>
        <Trash2 /> Remove
      </MenuItem>
    </ActionMenu>
  );
}
