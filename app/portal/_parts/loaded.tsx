import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice.tsx";

interface LoadedProps<Data> {
  read: { data: Data | undefined; error: Error | null };
  children(data: Data): ReactNode;
}

export function Loaded<Data>({ read: { data, error }, children }: LoadedProps<Data>) {
  if (data !== undefined) return children(data);
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  return (
    <p role="status" aria-label="Loading" className="grid place-items-center py-16 text-muted">
      <LoaderCircle className="animate-spin" />
    </p>
  );
}
