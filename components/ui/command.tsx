"use client";

import { Command } from "cmdk";
import { Search } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface CommandListProps {
  label: string;
  placeholder: string;
  text: string;
  onTextChange(text: string): void;
  /** Shown under the items, or in their place: "No tenant matches." */
  note?: string;
  children: ReactNode;
}

/** A search box over items that the caller has already filtered, worked by the arrow keys. */
export function CommandList({ label, placeholder, text, onTextChange, note, children }: CommandListProps) {
  return (
    <Command label={label} shouldFilter={false} vimBindings={false} loop>
      <div className="flex items-center gap-2 border-b px-3">
        <Search className="text-muted" />
        <Command.Input
          value={text}
          onValueChange={onTextChange}
          placeholder={placeholder}
          className="h-11 w-full pointer-coarse:text-[1rem] outline-none placeholder:text-muted"
        />
      </div>
      <Command.List label={label} className="has-[[cmdk-item]]:p-1">
        {children}
      </Command.List>
      <p role="status" className="px-3 py-6 text-center text-muted empty:hidden">
        {note}
      </p>
    </Command>
  );
}

export function CommandItem(props: ComponentProps<typeof Command.Item>) {
  return (
    <Command.Item
      className="flex min-h-8 cursor-pointer items-center gap-2.5 rounded-md px-2 py-1.5 data-[selected=true]:bg-hover [&>svg]:text-muted"
      {...props}
    />
  );
}
