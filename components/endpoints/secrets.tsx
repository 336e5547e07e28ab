"use client";

import { Ban, Eye, RefreshCw } from "lucide-react";
import type { Secret } from "@/lib/secrets/resource.ts";
import { noValue } from "../format.ts";
import { Status } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Code } from "../ui/code.tsx";
import { Id } from "../ui/copy.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import { ActionMenu, MenuItem } from "../ui/menu.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import type { EndpointActions, Privileges } from "./actions.ts";
import { RevealDialog, RevokeDialog, RotateDialog } from "./secret-dialogs.tsx";
import { signatureKinds } from "./wording.ts";

interface SecretsProps {
  secrets: Secret[];
  actions: EndpointActions;
  privileges: Privileges;
}

const signs = ({ state }: Secret) => state === "active" || state === "retiring";

export function Secrets({ secrets, actions: { rotate, reveal, revoke }, privileges }: SecretsProps) {
  function menuOf(secret: Secret) {
    const mayReveal = reveal && !secret.environmentVariable;
    if (!signs(secret) || !(mayReveal || revoke)) return null;
    return (
      <ActionMenu label={`Actions for the secret ${secret.fingerprint ?? secret.environmentVariable}`}>
        {mayReveal && (
          <MenuItem dialog={<RevealDialog secret={secret} reveal={reveal} />}>
            <Eye /> Reveal
          </MenuItem>
        )}
        {revoke && (
          <MenuItem
            destructive
            dialog={<RevokeDialog secret={secret} isLast={secrets.filter(signs).length === 1} revoke={revoke} />}
          >
            <Ban /> Revoke
          </MenuItem>
        )}
      </ActionMenu>
    );
  }

  const columns: Column<Secret>[] = [
    { label: "State", kind: "compact", cell: ({ state }) => <Status of={state} /> },
    {
      label: "Fingerprint",
      kind: "title",
      cell: ({ fingerprint, environmentVariable, publicKey }) => (
        <>
          <Code>{fingerprint ?? `$${environmentVariable}`}</Code>
          <div>{publicKey && <Id value={publicKey} />}</div>
        </>
      ),
    },
    { label: "Signature", cell: ({ signatureKind }) => signatureKinds[signatureKind] },
    { label: "Created", kind: "number", cell: ({ createdAt }) => <Time value={createdAt} /> },
    {
      label: "Ends",
      kind: "number",
      cell: ({ revokedAt, expiresAt }) => {
        const end = revokedAt ?? expiresAt;
        return end ? <Time value={end} /> : noValue;
      },
    },
    { label: "Actions", kind: "actions", cell: menuOf },
  ];

  return (
    <Card
      flush
      title="Signing secrets"
      description="Each request is signed with every secret that is active or retiring."
      actions={
        rotate && (
          <DialogButton dialog={<RotateDialog rotate={rotate} privileges={privileges} />}>
            <RefreshCw /> Rotate signing secret
          </DialogButton>
        )
      }
    >
      <Table label="Signing secrets" columns={columns} rows={secrets} rowKey={({ id }) => id} empty={null} />
    </Card>
  );
}
