import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import { requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/inputs.ts";
import { paths } from "@/app/paths.ts";
import { kinds } from "@/components/sources/kinds.tsx";
import { Card } from "@/components/ui/card.tsx";
import { isAllowed } from "@/lib/operation.ts";
import { kindNames } from "@/lib/sources/kinds.ts";
import { createSource } from "@/lib/sources/save.ts";
import { SourceForm } from "../_form/form.tsx";

export const metadata: Metadata = { title: "Add source" };

export default async function NewSourcePage(props: PageProps) {
  const [user, query] = await Promise.all([requireUser(), queryOf(props)]);
  if (!isAllowed(user, createSource)) redirect(paths.noAccess);
  const kind = kindNames.find((name) => name === query.kind) ?? notFound();
  return (
    <Card title={kinds[kind].add} description={kinds[kind].about} className="max-w-4xl">
      <SourceForm kind={kind} />
    </Card>
  );
}
