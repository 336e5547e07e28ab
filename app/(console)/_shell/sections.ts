import { House, type LucideIcon, Route, Send, Settings, Webhook, Zap } from "lucide-react";

export const sections: { label: string; path: string; icon: LucideIcon }[] = [
  { label: "Home", path: "/", icon: House },
  { label: "Endpoints", path: "/endpoints", icon: Webhook },
  { label: "Subscriptions", path: "/subscriptions", icon: Route },
  { label: "Deliveries", path: "/deliveries", icon: Send },
  { label: "Events", path: "/events", icon: Zap },
  { label: "Settings", path: "/settings", icon: Settings },
];

export function sectionOf(pathname: string): string {
  return `/${pathname.split("/")[1]}`;
}
