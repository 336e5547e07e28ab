import { clsx } from "clsx";
import type { ReactNode } from "react";

export const tones = {
  neutral: "bg-hover text-muted",
  accent: "bg-link/10 text-link",
  good: "bg-good/10 text-good",
  warn: "bg-warn-tint text-warn",
  bad: "bg-bad/10 text-bad",
};

export type Tone = keyof typeof tones;

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      className={clsx(
        "inline-flex max-w-full shrink-0 items-baseline gap-1.5 rounded px-1.5 font-medium text-xs/5",
        tones[tone],
      )}
    >
      {children}
    </span>
  );
}

const statuses = {
  pending: ["Pending", "neutral"],
  retrying: ["Retrying", "warn"],
  delivered: ["Delivered", "good"],
  dead_letter: ["Dead letter", "bad"],
  cancelled: ["Cancelled", "neutral"],
  succeeded: ["Succeeded", "good"],
  failed: ["Failed", "bad"],
  interrupted: ["Interrupted", "warn"],
  active: ["Active", "good"],
  paused: ["Paused", "neutral"],
  disabled: ["Disabled", "bad"],
  healthy: ["Healthy", "good"],
  probation: ["Recovering", "warn"],
  unhealthy: ["Unhealthy", "bad"],
  failing: ["Failing", "warn"],
  throttled: ["Throttled", "warn"],
  lacks_secret: ["No secret", "bad"],
  inactive: ["Off", "neutral"],
  ok: ["Working", "good"],
  connecting: ["Connecting", "warn"],
  broken: ["Broken", "bad"],
  retiring: ["Retiring", "warn"],
  retired: ["Retired", "neutral"],
  revoked: ["Revoked", "neutral"],
  expired: ["Expired", "neutral"],
} as const satisfies Record<string, [word: string, tone: Tone]>;

export type StatusName = keyof typeof statuses;

/** For a filter's choices, which use the badges' words. */
export function statusWords(...names: StatusName[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, statuses[name][0]]));
}

/** A record's state, in the same word and colour everywhere. */
export function Status({ of }: { of: StatusName }) {
  const [word, tone] = statuses[of];
  return (
    <Badge tone={tone}>
      <span aria-hidden className="size-1.5 self-center rounded-full bg-current" />
      <span className="whitespace-nowrap">{word}</span>
    </Badge>
  );
}
