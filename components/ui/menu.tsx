"use client";

import { clsx } from "clsx";
import { Ellipsis } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { useDialog } from "./dialog.tsx";

export const floatingBox = "z-50 animate-rise rounded-lg border bg-raised shadow-float outline-none";

export function Menu({ trigger, children }: { trigger: ReactNode; children: ReactNode }) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content align="end" sideOffset={4} collisionPadding={8} className={clsx(floatingBox, "w-52 p-1")}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** The three dots at the end of a row or a page's header. The label names the record: "Actions for …". */
export function ActionMenu({ label, children }: { label: string; children: ReactNode }) {
  const trigger = (
    <Button variant="ghost" size="icon" aria-label={label} className="align-middle">
      <Ellipsis />
    </Button>
  );
  return <Menu trigger={trigger}>{children}</Menu>;
}

interface MenuItemProps {
  dialog?: ReactNode;
  onSelect?(): void;
  destructive?: boolean;
  children: ReactNode;
}

export function MenuItem({ dialog, onSelect, destructive, children }: MenuItemProps) {
  const { show } = useDialog();
  return (
    <DropdownMenu.Item
      onSelect={onSelect ?? (() => show(dialog))}
      className={clsx(
        "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-hover",
        destructive ? "text-bad" : "[&>svg]:text-muted",
      )}
    >
      {children}
    </DropdownMenu.Item>
  );
}
