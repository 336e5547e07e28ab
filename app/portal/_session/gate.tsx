"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { TimerOff, TriangleAlert } from "lucide-react";
import { createContext, type ReactNode, use } from "react";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import type { OpenedSession } from "@/lib/portal/sessions.ts";
import { request } from "./request.ts";
import { recall, remember } from "./storage.ts";

interface Session extends OpenedSession {
  id: string;
  end(): void;
}

const CurrentSession = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(CurrentSession);
  if (!session) throw new Error("useSession works only inside the portal's layout.");
  return session;
}

/** A link that this tab has opened before finds its session again, as when the application sets its frame anew. */
async function open(id: string): Promise<OpenedSession | null> {
  const linkToken = /^#(\w+)/.exec(location.hash)?.[1];
  if (linkToken && !recall(id)) {
    const result = await request<OpenedSession>("session", linkToken);
    if (result.ok) remember(id, result.data);
    else if (result.status !== 401) throw new Error(result.message);
  }
  // Later than this task, by when the router is listening and so will not put the token back.
  if (linkToken) setTimeout(() => history.replaceState(null, "", location.pathname + location.search));
  return recall(id);
}

/** Shows its children once there is a session. */
export function SessionGate({ id, children }: { id: string; children: ReactNode }) {
  const queryKey = ["session", id];
  const queryClient = useQueryClient();
  const { data: session, isError, refetch } = useQuery({ queryKey, queryFn: () => open(id), staleTime: "static" });

  function end() {
    remember(id, null);
    queryClient.setQueryData(queryKey, null);
  }

  if (session) return <CurrentSession value={{ ...session, id, end }}>{children}</CurrentSession>;
  return (
    <main>
      {session === null && (
        <EmptyState isPage icon={TimerOff} title="This link no longer works">
          A link opens once, and its session ends after a while. Go back to the page that brought you here and reload
          it.
        </EmptyState>
      )}
      {isError && (
        <EmptyState
          isPage
          icon={TriangleAlert}
          title="The server did not answer"
          action={<Button onClick={() => refetch()}>Try again</Button>}
        >
          Check your connection.
        </EmptyState>
      )}
    </main>
  );
}
