"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { type ReactNode, useState } from "react";
import { Toaster } from "sonner";
import { useHydrated } from "./ui/hooks.ts";

const toastStyle = { background: "var(--color-raised)", borderColor: "var(--color-line)", color: "var(--color-ink)" };

export function Providers({ children }: { children: ReactNode }) {
  const [queryClient] = useState(() => new QueryClient({ defaultOptions: { queries: { retry: 1 } } }));
  return (
    <QueryClientProvider client={queryClient}>
      <NuqsAdapter>
        <div data-hydrated={useHydrated()}>{children}</div>
        <Toaster theme="system" toastOptions={{ className: "font-sans", style: toastStyle }} />
      </NuqsAdapter>
    </QueryClientProvider>
  );
}
