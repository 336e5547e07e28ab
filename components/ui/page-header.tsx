import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "./link.tsx";

interface PageHeaderProps {
  title: ReactNode;
  /** Beside the title. */
  status?: ReactNode;
  description?: ReactNode;
  /** The list that a record belongs to. */
  parent?: { href: string; label: string };
  actions?: ReactNode;
}

export function PageHeader({ title, status, description, parent, actions }: PageHeaderProps) {
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3 pb-1">
      <div className="min-w-0">
        {parent && (
          <Link href={parent.href} className="mb-1 -ml-1 flex w-fit items-center rounded-xs text-muted hover:text-ink">
            <ChevronLeft />
            {parent.label}
          </Link>
        )}
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
          {status}
        </div>
        {description && <div className="mt-0.5 max-w-prose text-muted">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}
