import { clsx } from "clsx";
import { type ReactNode, useId } from "react";

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** For a table or a list that runs to the card's edges. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

export function Card({ title, description, actions, flush, className, children }: CardProps) {
  const titleId = useId();
  return (
    <section
      aria-labelledby={title ? titleId : undefined}
      className={clsx("min-w-0 overflow-clip rounded-lg border bg-surface", className)}
    >
      {title && (
        <header
          className={clsx(
            "flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 pt-3",
            flush && "border-b pb-3",
          )}
        >
          <div className="min-w-0">
            <h2 id={titleId} className="font-semibold text-base">
              {title}
            </h2>
            {description && <p className="mt-0.5 text-muted text-xs">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </header>
      )}
      {flush ? children : <div className="p-4">{children}</div>}
    </section>
  );
}
