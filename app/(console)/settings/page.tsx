import { redirect } from "next/navigation";
import { requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { settingsSectionsFor } from "./sections.ts";

export default async function SettingsPage(props: PageProps) {
  const { tenant } = await queryOf(props);
  const [first] = settingsSectionsFor(await requireUser());
  redirect(first ? paths.settings(tenant, first.slug) : paths.noAccess);
}
