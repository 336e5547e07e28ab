import Link from "next/link";
import type { ReactNode } from "react";
import { customer } from "@/lib/shop";
import "./styles.css";

export const metadata = { title: "Daybreak Coffee" };

// Every page is one customer's, and a portal link opens only once, so nothing may be rendered ahead of time.
export const dynamic = "force-dynamic";

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>
        <header>
          <strong>{metadata.title}</strong>
          <nav>
            <Link href="/">Shop</Link>
            <Link href="/settings">Settings</Link>
            <span className="muted">{customer.name}</span>
          </nav>
        </header>
        <main>{children}</main>
      </body>
    </html>
  );
}
