"use client";

import { useSearchParams } from "next/navigation";
import { createContext, type ReactNode, use } from "react";
import type { SignedInUser } from "@/lib/users/sign-in.ts";

const CurrentUser = createContext<SignedInUser | null>(null);

export function UserProvider({ user, children }: { user: SignedInUser; children: ReactNode }) {
  return <CurrentUser value={user}>{children}</CurrentUser>;
}

/** For hiding the controls that a role lacks; the server refuses them anyway. */
export function useUser(): SignedInUser {
  const user = use(CurrentUser);
  if (!user) throw new Error("useUser works only inside the console's layout.");
  return user;
}

/** The tenant in the URL. Undefined is every tenant that the user may see. */
export function useTenant(): string | undefined {
  return useSearchParams().get("tenant") || undefined;
}
