import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useState, useSyncExternalStore } from "react";

const neverChanges = () => () => {};

/** False on the server and during hydration, when the browser's time zone and clock must not show yet. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
}

/** Reads everything on screen again: what the server rendered, and what is live. */
export function useRefresh(): () => void {
  const router = useRouter();
  const queryClient = useQueryClient();
  return () => {
    router.refresh();
    queryClient.invalidateQueries();
  };
}

export function useDebounced<Value>(value: Value, delayMs = 150): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}
