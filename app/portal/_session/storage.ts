import type { OpenedSession } from "@/lib/portal/sessions.ts";

// A session lasts as long as its tab, under its own id, so two portals in one page or browser stay apart. Where a
// browser denies a frame its storage, the frame's name stands in: it too survives a reload.

export function remember(id: string, session: OpenedSession | null): void {
  const text = JSON.stringify(session);
  try {
    sessionStorage.setItem(id, text);
  } catch {
    window.name = `${id} ${text}`;
  }
}

export function recall(id: string): OpenedSession | null {
  if (window.name.startsWith(`${id} `)) return JSON.parse(window.name.slice(id.length));
  try {
    return JSON.parse(sessionStorage.getItem(id) ?? "null");
  } catch {
    return null;
  }
}
