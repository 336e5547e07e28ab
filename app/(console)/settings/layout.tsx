import type { ReactNode } from "react";
import { requireUser } from "@/app/_server/call.ts";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { SectionTabs } from "./section-tabs.tsx";
import { settingsSectionsFor } from "./sections.ts";

export default async function SettingsLayout({ children }: { children: ReactNode }) {
  return (
    <>
      <div className="mb-1">
        <PageHeader title="Settings" />
        <SectionTabs sections={settingsSectionsFor(await requireUser())} />
      </div>
      {children}
    </>
  );
}
