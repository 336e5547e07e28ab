import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { requireAllowed } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { kinds } from "@/components/sources/kinds.ts";
import { Card } from "@/components/ui/card.tsx";
import { kindNames } from "@/lib/sources/kinds.ts";
import { createSource } from "@/lib/sources/save.ts";
import { SourceForm } from "../_form/form.tsx";

export const metadata: Metadata = { title: "Add source" };

export default async function NewSourcePage(props: PageProps) {
  await requireAllowed(createSource);
  const query = await queryOf(props);
  const kind = kindNames.find((name) => name === query.kind) ?? notFound();
  return (
    <Card title={kinds[kind].add} description={kinds[kind].about} className="max-w-4xl">
      <SourceForm kind={kind} />
    </Card>
  );
}
