"use client";

import { Building2, KeyRound, type LucideIcon, Route, Search, Send, Tag, User, Webhook, Zap } from "lucide-react";
import { useRouter } from "next/navigation";
import { Dialog } from "radix-ui";
import { useEffect, useState } from "react";
import { useTenant } from "@/app/_components/user.tsx";
import { useOperation } from "@/app/_data/use-operation.ts";
import { paths, withQuery } from "@/app/paths.ts";
import { CommandItem, CommandList } from "@/components/ui/command.tsx";
import { useDialog } from "@/components/ui/dialog.tsx";
import { useDebounced } from "@/components/ui/hooks.ts";
import { Modal } from "@/components/ui/modal.tsx";
import type { SearchResult } from "@/lib/search/search.ts";
import { sections } from "./sections.ts";

const kinds = {
  event: { label: "Event", icon: Zap, href: paths.event },
  delivery: { label: "Delivery", icon: Send, href: paths.delivery },
  endpoint: { label: "Endpoint", icon: Webhook, href: paths.endpoint },
  subscription: { label: "Subscription", icon: Route, href: paths.subscription },
  api_key: { label: "API key", icon: KeyRound, href: (tenant) => paths.settings(tenant, "api-keys") },
  user: { label: "User", icon: User, href: (tenant) => paths.settings(tenant, "users") },
  tenant: { label: "Tenant", icon: Building2, href: (tenant) => paths.home(tenant) },
  event_type: { label: "Event type", icon: Tag, href: (tenant, type) => paths.events(tenant, { type }) },
} satisfies Record<SearchResult["kind"], { label: string; icon: LucideIcon; href: typeof paths.event }>;

export function SearchButton() {
  const { show } = useDialog();
  useEffect(() => {
    function openOnShortcut(event: KeyboardEvent) {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      show(<QuickSearch />);
    }
    addEventListener("keydown", openOnShortcut);
    return () => removeEventListener("keydown", openOnShortcut);
  }, [show]);

  return (
    <button
      type="button"
      aria-keyshortcuts="Control+K Meta+K"
      onClick={() => show(<QuickSearch />)}
      className="flex h-8 items-center gap-2.5 rounded-md border px-[9px] text-muted hover:bg-hover hover:text-ink"
    >
      <Search />
      Search
      <kbd aria-hidden className="ml-auto font-sans text-[0.6875rem]">
        Ctrl K
      </kbd>
    </button>
  );
}

/** Looks in every tenant that the user may see, since an id from a log does not say whose it is. */
export function QuickSearch() {
  const router = useRouter();
  const tenant = useTenant();
  const { close } = useDialog();
  const [text, setText] = useState("");
  const typed = text.trim();
  const q = useDebounced(typed);
  const { data: found, error, isFetching } = useOperation("search", { q }, { enabled: q !== "" });

  const pages = sections.filter(({ label }) => label.toLowerCase().startsWith(typed.toLowerCase()));
  const results = (typed && found?.data) || [];
  const whyEmpty = isFetching || q !== typed ? "Searching…" : "Nothing matches. An id or a key must be whole.";
  const note = error?.message ?? (pages.length + results.length === 0 ? whyEmpty : undefined);

  function open(href: string) {
    close();
    router.push(href);
  }

  return (
    <Modal placement="palette" onClose={close}>
      <Dialog.Title className="sr-only">Search</Dialog.Title>
      <CommandList
        label="Search"
        placeholder="An id, idempotency key, name or URL…"
        text={text}
        onTextChange={setText}
        note={note}
      >
        {pages.map(({ label, path, icon: Icon }) => (
          <CommandItem key={path} value={path} onSelect={() => open(withQuery(path, { tenant }))}>
            <Icon /> {label}
          </CommandItem>
        ))}
        {results.map(({ kind, id, tenantId, title, detail }) => {
          const { label, icon: Icon, href } = kinds[kind];
          return (
            <CommandItem key={`${kind} ${id}`} value={`${kind} ${id}`} onSelect={() => open(href(tenantId, id))}>
              <Icon />
              <span className="flex-1 truncate">
                <span className="font-medium">{title}</span> <span className="ml-1 text-muted">{detail}</span>
              </span>
              <span className="max-w-2/5 truncate text-muted text-xs">
                {[label, tenantId].filter(Boolean).join(" · ")}
              </span>
            </CommandItem>
          );
        })}
      </CommandList>
    </Modal>
  );
}
