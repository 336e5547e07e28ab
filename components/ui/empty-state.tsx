import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What to do next, or what will appear here. */
  children: ReactNode;
  action?: ReactNode;
  /** When it is all that the page shows. */
  isPage?: boolean;
}

export function EmptyState({ icon: Icon, title, children, action, isPage }: EmptyStateProps) {
  const Title = isPage ? "h1" : "p";
  return (
    <div className={`mx-auto flex max-w-sm flex-col items-center px-4 text-center ${isPage ? "py-[20vh]" : "py-10"}`}>
      <span className="mb-3 grid size-9 place-items-center rounded-lg border bg-subtle text-muted">
        <Icon />
      </span>
      <Title className={isPage ? "font-semibold text-lg tracking-tight" : "font-medium"}>{title}</Title>
      <p className="mt-1 text-balance text-muted">{children}</p>
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}
