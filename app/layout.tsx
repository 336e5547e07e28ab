import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { Providers } from "@/components/providers.tsx";
import "./globals.css";

export const metadata: Metadata = { title: { default: "Hookwell", template: "%s · Hookwell" } };

export default async function RootLayout({ children }: { children: ReactNode }) {
  // A page rendered at build time could carry no nonce, and its scripts would be refused.
  await connection();
  return (
    <html lang="en">
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
