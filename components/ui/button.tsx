import { clsx } from "clsx";
import type { ComponentProps } from "react";
import { Link, type LinkProps } from "./link.tsx";

const variants = {
  primary: "bg-accent text-on-accent shadow-control hover:brightness-110",
  secondary: "border border-line-strong bg-raised shadow-control hover:bg-hover",
  danger: "bg-danger text-on-danger shadow-control hover:brightness-110",
  ghost: "text-muted hover:bg-hover hover:text-ink",
};

const sizes = { md: "h-8 px-3", sm: "h-7 px-2.5 text-xs", icon: "size-7" };

interface Look {
  /** At most one `primary` in view. `danger` is for the last step of what cannot be undone. */
  variant?: keyof typeof variants;
  /** An `icon` button needs an `aria-label`. */
  size?: keyof typeof sizes;
  className?: string;
}

export type ButtonProps = Look & ComponentProps<"button">;

function withLook<Props extends Look>({ variant = "secondary", size = "md", className, ...props }: Props) {
  const shared =
    "relative inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium transition-colors disabled:opacity-60 aria-disabled:opacity-60 [&>svg]:size-3.5";
  return { ...props, className: clsx(shared, variants[variant], sizes[size], className) };
}

export function Button(props: ButtonProps) {
  return <button type="button" {...withLook(props)} />;
}

export function ButtonLink(props: Look & LinkProps) {
  return <Link {...withLook(props)} />;
}
