import { clsx } from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { type Tone, tones } from "./badge.tsx";

const icons = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone: Tone;
  title?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, title, action, children }: NoticeProps) {
  const Icon = icons[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx("flex items-start gap-2.5 rounded-lg border border-current/15 px-3 py-2.5", tones[tone])}
    >
      <Icon className="mt-0.5" />
      <div className="min-w-0 flex-1 text-ink">
        {title && <strong className="font-semibold">{title} </strong>}
        {children}
      </div>
      {action && <div className="-my-1 text-ink">{action}</div>}
    </div>
  );
}
