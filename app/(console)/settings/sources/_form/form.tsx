"use client";

import { useRouter } from "next/navigation";
import { paths } from "@/app/paths.ts";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Form, SubmitButton } from "@/components/ui/form.tsx";
import type { Source } from "@/lib/sources/resource.ts";
import { createSourceAction, updateSourceAction } from "../actions.ts";
import { InboundFields, readInbound } from "./inbound.tsx";
import { RabbitmqFields, readRabbitmq } from "./rabbitmq.tsx";
import { readTable, TableFields } from "./table.tsx";

const readers = { table: readTable, inbound: readInbound, rabbitmq: readRabbitmq };

/** Adds a source of that kind, or edits `source`. A field that cannot be edited is not in the form, and so is not sent. */
export function SourceForm({ kind, source }: { kind: Source["kind"]; source?: Source }) {
  const router = useRouter();
  function save(form: FormData) {
    const entries = Object.entries(readers[kind](form, (name) => String(form.get(name) ?? "").trim() || undefined));
    const fields = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    return source ? updateSourceAction(source.id, fields) : createSourceAction(kind, fields);
  }
  return (
    <Form action={save} onDone={({ id }) => router.push(paths.source(id))}>
      {kind === "table" && <TableFields source={source?.kind === kind ? source : undefined} />}
      {kind === "inbound" && <InboundFields source={source?.kind === kind ? source : undefined} />}
      {kind === "rabbitmq" && <RabbitmqFields source={source?.kind === kind ? source : undefined} />}
      <div className="flex justify-end gap-2">
        <ButtonLink href={source ? paths.source(source.id) : paths.settings(null, "sources")}>Cancel</ButtonLink>
        <SubmitButton>{source ? "Save" : "Add source"}</SubmitButton>
      </div>
    </Form>
  );
}
