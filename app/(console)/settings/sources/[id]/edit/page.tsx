import type { Metadata } from "next";
import { load } from "@/app/_server/call.ts";
import type { PageProps } from "@/app/_server/query.ts";
import { Card } from "@/components/ui/card.tsx";
import { getSource } from "@/lib/sources/read.ts";
import { SourceForm } from "../../_form/form.tsx";

export const metadata: Metadata = { title: "Edit source" };

export default async function EditSourcePage({ params }: PageProps<{ id: string }>) {
  const source = await load(getSource, { sourceId: (await params).id });
  return (
    <Card title={`Edit ${source.name}`} className="max-w-4xl">
      <SourceForm kind={source.kind} source={source} />
    </Card>
  );
}
