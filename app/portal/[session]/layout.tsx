import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { accentStyles } from "@/components/portal/accent.ts";
import { Brand } from "@/components/portal/brand.tsx";
import { DialogHost } from "@/components/ui/dialog.tsx";
import { sharedRuntime } from "@/lib/runtime.ts";
import { Navigation } from "../_parts/navigation.tsx";
import { SessionGate } from "../_session/gate.tsx";

async function readBrand() {
  await connection();
  return sharedRuntime().settings.portal;
}

export async function generateMetadata(): Promise<Metadata> {
  const { name, logoUrl } = await readBrand();
  return { title: { absolute: name }, icons: logoUrl, referrer: "no-referrer" };
}

/** The server renders no customer's data: only the browser holds the session, and fetches with it. */
export default async function PortalLayout(props: { params: Promise<{ session: string }>; children: ReactNode }) {
  const [{ session }, { name, logoUrl, accent }] = await Promise.all([props.params, readBrand()]);
  return (
    <>
      {/* Next.js swaps its own icon link on each navigation, and in that gap a browser asks for /favicon.ico. */}
      <link rel="icon" href={logoUrl ?? "/icon.svg"} />
      {accent && <style>{accentStyles(accent)}</style>}
      <SessionGate id={session}>
        <DialogHost>
          <div className="mx-auto flex w-full max-w-5xl flex-col gap-6 px-4 pt-4 pb-12 sm:px-6">
            <Navigation brand={<Brand name={name} logoUrl={logoUrl} />} />
            <main className="flex flex-col gap-4">{props.children}</main>
          </div>
        </DialogHost>
      </SessionGate>
    </>
  );
}
