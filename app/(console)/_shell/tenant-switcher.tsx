"use client";

import { Building2, Check, ChevronsUpDown } from "lucide-react";
import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { Popover } from "radix-ui";
import { useState } from "react";
import { useTenant, useUser } from "@/app/_components/user.tsx";
import { useOperation } from "@/app/_data/use-operation.ts";
import { withQuery } from "@/app/paths.ts";
import { CommandItem, CommandList } from "@/components/ui/command.tsx";
import { useDebounced } from "@/components/ui/hooks.ts";
import { floatingBox } from "@/components/ui/menu.tsx";

const box = "flex h-8 w-full items-center gap-2.5 rounded-md border px-[9px] text-left font-medium";

/** The rest of a query, such as a cursor or an endpoint's id, means nothing in another tenant. */
const portableFilters = ["range", "status", "since", "until", "kind", "name"];

export function TenantSwitcher() {
  const { tenantId: ownTenant } = useUser();
  const chosen = useTenant();
  const [isOpen, setOpen] = useState(false);
  const label = (
    <>
      <Building2 className="text-muted" />
      <span className="sr-only">Tenant: </span>
      <span className="flex-1 truncate">{ownTenant ?? chosen ?? "All tenants"}</span>
    </>
  );
  if (ownTenant) return <p className={box}>{label}</p>;

  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger className={`${box} border-line-strong bg-raised shadow-control hover:bg-hover`}>
        {label}
        <ChevronsUpDown className="size-3.5 text-muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content aria-label="Switch tenant" align="start" sideOffset={4} className={`${floatingBox} w-72`}>
          <TenantChoices onChosen={() => setOpen(false)} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function TenantChoices({ onChosen }: { onChosen(): void }) {
  const router = useRouter();
  const pathname = usePathname();
  const query = useSearchParams();
  const chosen = useTenant();
  const [text, setText] = useState("");
  const search = useDebounced(text.trim());
  const { data: page, error } = useOperation("tenants", { search, limit: 10 });

  function choose(tenant: string | undefined) {
    const listPath = pathname.replace(/\/[a-z]+_[0-9a-f]{32}.*/, "");
    const kept = Object.fromEntries(portableFilters.map((name) => [name, query.get(name)]));
    router.push(withQuery(listPath, { tenant, ...kept }));
    onChosen();
  }

  const everyTenant = text ? [] : [{ id: undefined, name: "All tenants" }];
  const more = page?.nextCursor ? "Type to find the others." : undefined;
  const note = error?.message ?? (page?.data.length === 0 ? "No tenant matches." : more);
  return (
    <CommandList label="Tenants" placeholder="Find a tenant…" text={text} onTextChange={setText} note={note}>
      {[...everyTenant, ...(page?.data ?? [])].map(({ id, name }) => (
        <CommandItem key={id ?? "*"} value={id ?? "*"} onSelect={() => choose(id)}>
          <span className="flex-1 truncate">
            {name ?? id} {name && <span className="ml-1 font-mono text-muted text-xs">{id}</span>}
          </span>
          {id === chosen && <Check />}
        </CommandItem>
      ))}
    </CommandList>
  );
}
