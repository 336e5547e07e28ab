"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import { Tabs } from "@/components/ui/tabs.tsx";
import { useSession } from "../_session/gate.tsx";
import { usePortal } from "../_session/use-portal.ts";

export function Navigation({ brand }: { brand: ReactNode }) {
  const { tenantId, tenantName } = useSession();
  const { paths, mayManage } = usePortal();
  const pathname = usePathname();
  const sections = { Endpoints: paths.endpoints, Deliveries: paths.deliveries(), "Event types": paths.eventTypes };
  const current = Object.values(sections).findLast((href) => pathname.startsWith(href));
  const tabs = Object.entries(sections).map(([label, href]) => ({ label, href, isCurrent: href === current }));
  return (
    <header className="flex flex-col gap-2">
      <div className="flex items-center justify-between gap-4">
        {brand}
        <p className="flex items-center gap-2 text-muted">
          {!mayManage && <Badge>Read-only</Badge>} {tenantName ?? tenantId}
        </p>
      </div>
      <Tabs label="Portal" tabs={tabs} />
    </header>
  );
}
