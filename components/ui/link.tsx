import { clsx } from "clsx";
import NextLink from "next/link";
import type { ComponentProps } from "react";

export type LinkProps = ComponentProps<typeof NextLink>;

/** Every page is rendered per request, so prefetching a table's links would only load the database. */
export function Link(props: LinkProps) {
  return <NextLink prefetch={false} {...props} />;
}

export function TextLink({ className, ...props }: LinkProps) {
  return <Link className={clsx("relative rounded-xs font-medium text-link hover:underline", className)} {...props} />;
}

/** Makes its whole table row, or its nearest positioned ancestor, the link. */
export function RowLink({ className, ...props }: LinkProps) {
  return (
    <Link className={clsx("row-link rounded-xs font-medium after:absolute after:inset-0", className)} {...props} />
  );
}
