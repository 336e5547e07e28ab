"use client";

import { MenuIcon, Search } from "lucide-react";
import { usePathname } from "next/navigation";
import { Dialog } from "radix-ui";
import { useState } from "react";
import { useTenant } from "@/app/_components/user.tsx";
import { withQuery } from "@/app/paths.ts";
import { Logo } from "@/components/logo.tsx";
import { Button } from "@/components/ui/button.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Modal } from "@/components/ui/modal.tsx";
import { AccountMenu } from "./account-menu.tsx";
import { QuickSearch, SearchButton } from "./quick-search.tsx";
import { sectionOf, sections } from "./sections.ts";
import { TenantSwitcher } from "./tenant-switcher.tsx";

export function Sidebar() {
  return (
    <header className="border-r bg-canvas max-lg:hidden">
      <div className="sticky top-0 flex min-h-dvh flex-col gap-2 p-3">
        <div className="flex px-1.5 pt-2 pb-3">
          <Logo />
        </div>
        <TenantSwitcher />
        <SearchButton />
        <Navigation />
        <AccountMenu />
      </div>
    </header>
  );
}

export function MobileBar() {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <header className="sticky top-0 z-30 flex h-13 items-center gap-2 border-b bg-canvas px-2 lg:hidden">
      <Button variant="ghost" size="icon" aria-label="Menu" className="size-9" onClick={() => setOpen(true)}>
        <MenuIcon className="size-4.5!" />
      </Button>
      <div className="min-w-0 flex-1">
        <TenantSwitcher />
      </div>
      <DialogButton variant="ghost" size="icon" aria-label="Search" className="size-9" dialog={<QuickSearch />}>
        <Search className="size-4.5!" />
      </DialogButton>
      {isOpen && (
        <Modal placement="left" onClose={close}>
          <Dialog.Title className="flex px-4.5 pt-4">
            <Logo />
          </Dialog.Title>
          <div className="flex flex-1 flex-col p-3">
            <Navigation onNavigate={close} />
            <AccountMenu />
          </div>
        </Modal>
      )}
    </header>
  );
}

function Navigation({ onNavigate }: { onNavigate?(): void }) {
  const current = sectionOf(usePathname());
  const tenant = useTenant();
  return (
    <nav aria-label="Main" className="mt-2 flex flex-1 flex-col gap-0.5">
      {sections.map(({ label, path, icon: Icon }) => (
        <Link
          key={path}
          href={withQuery(path, { tenant })}
          onClick={onNavigate}
          aria-current={path === current ? "page" : undefined}
          className="flex h-10 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted last:mt-3 hover:bg-hover hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink lg:h-8 aria-[current]:[&>svg]:text-link"
        >
          <Icon />
          {label}
        </Link>
      ))}
    </nav>
  );
}
