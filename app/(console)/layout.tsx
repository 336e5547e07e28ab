import type { ReactNode } from "react";
import { DialogHost } from "@/components/ui/dialog.tsx";
import { getStatus } from "@/lib/stats/status.ts";
import { UserProvider } from "../_components/user.tsx";
import { load, requireUser } from "../_server/call.ts";
import { Banners } from "./_shell/banners.tsx";
import { MobileBar, Sidebar } from "./_shell/sidebar.tsx";

export default async function ConsoleLayout({ children }: { children: ReactNode }) {
  const [user, status] = await Promise.all([requireUser(), load(getStatus, {})]);
  return (
    <UserProvider user={user}>
      {/* Next.js swaps its own icon link on each navigation, and in that gap a browser asks for /favicon.ico. */}
      <link rel="icon" href="/icon.svg" />
      <DialogHost>
        <a href="#main" className="fixed top-2 left-2 z-50 rounded-md bg-raised px-3 py-1.5 not-focus:sr-only">
          Skip to content
        </a>
        <div className="min-h-dvh lg:grid lg:grid-cols-[14.5rem_minmax(0,1fr)]">
          <Sidebar />
          <MobileBar />
          <main id="main" className="mx-auto flex w-full max-w-[82rem] flex-col gap-4 px-4 pt-5 pb-12 lg:px-8 lg:pt-7">
            <Banners rendered={status} />
            {children}
          </main>
        </div>
      </DialogHost>
    </UserProvider>
  );
}
