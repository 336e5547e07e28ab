"use client";

import { useSelectedLayoutSegment } from "next/navigation";
import { useTenant } from "@/app/_components/user.tsx";
import { paths } from "@/app/paths.ts";
import { Tabs } from "@/components/ui/tabs.tsx";

export function SectionTabs({ sections }: { sections: { slug: string; label: string }[] }) {
  const current = useSelectedLayoutSegment();
  const tenant = useTenant();
  const tabs = sections.map(({ slug, label }) => ({
    label,
    href: paths.settings(tenant, slug),
    isCurrent: slug === current,
  }));
  return <Tabs label="Settings" tabs={tabs} />;
}
