import type { ComponentType, ReactNode } from "react";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import { countOf, formatDuration } from "../format.ts";
import { Code, codeList } from "../ui/code.tsx";
import { Id } from "../ui/copy.tsx";
import { Time } from "../ui/time.tsx";
import {
  BodyFields,
  type FieldsProps,
  GeneralFields,
  HeaderFields,
  LegacyFields,
  PaceFields,
  RetryFields,
  TlsFields,
} from "./fields.tsx";
import { bodyFormats, formatSeconds, legacySchemes, orderings } from "./wording.ts";

export interface Section {
  description: string;
  /** Null when nothing is set. */
  summarise(endpoint: Endpoint): Record<string, ReactNode> | null;
  Fields: ComponentType<FieldsProps>;
  /** The endpoint's field, where it can be removed as a whole. */
  removes?: string;
  needsUrl?: boolean;
  needsAdmin?: boolean;
}

/** An endpoint's settings, in the groups that are shown and edited together. */
export const sections = {
  General: {
    description: "What it is, and where its requests go.",
    Fields: GeneralFields,
    summarise: ({ id, name, url, internalAllowlist, description, metadata, createdAt }) => ({
      Name: name,
      ...(url ? { URL: <Code>{url}</Code> } : { Kind: "Pull: its consumer asks for deliveries" }),
      ...(internalAllowlist.length > 0 && { Allowlist: codeList(internalAllowlist) }),
      Description: description,
      Metadata: codeList(Object.entries(metadata).map((entry) => entry.join(": "))),
      Id: <Id value={id} />,
      Created: <Time exact value={createdAt} />,
    }),
  },
  Retries: {
    description: "A delivery that runs out of them becomes a dead letter.",
    Fields: RetryFields,
    summarise: ({ retrySchedule: waits, timeoutSeconds }) => ({
      Attempts:
        waits.length === 0
          ? "One, with no retry"
          : `${waits.length + 1}, over about ${formatDuration(1000 * waits.reduce((sum, wait) => sum + wait))}`,
      Waits: codeList(waits.map(formatSeconds)),
      Timeout: `${timeoutSeconds} s`,
    }),
  },
  "Pace and order": {
    description: "These hold across all workers.",
    Fields: PaceFields,
    summarise: ({ rateLimit, maxConcurrency, ordering }) => ({
      "Rate limit": rateLimit
        ? `${countOf(rateLimit.limit, "request")} every ${formatSeconds(rateLimit.periodSeconds)}`
        : "None",
      "At once": `Up to ${countOf(maxConcurrency, "request")}`,
      Ordering: orderings[ordering].label,
    }),
  },
  Body: {
    description: "What each request carries.",
    Fields: BodyFields,
    summarise: ({ bodyFormat }) => ({ Format: bodyFormats[bodyFormat].label }),
  },
  "Custom headers": {
    description: "Added to every request, and stored encrypted.",
    Fields: HeaderFields,
    removes: "headers",
    needsUrl: true,
    summarise: ({ headers }) => (headers.length > 0 ? { Names: codeList(headers) } : null),
  },
  TLS: {
    description: "A private authority or a client certificate, stored encrypted.",
    Fields: TlsFields,
    removes: "tls",
    needsUrl: true,
    summarise: ({ tlsParts }) =>
      tlsParts.length === 0
        ? null
        : {
            Authority: tlsParts.includes("ca") ? "Private" : "Public",
            Certificate: tlsParts.includes("cert") ? "Presented to the receiver" : null,
          },
  },
  "Legacy signature": {
    description: "A second signature, for a receiver that was written for another sender.",
    Fields: LegacyFields,
    removes: "legacySignature",
    needsAdmin: true,
    summarise: ({ legacySignature: legacy }) =>
      legacy && {
        Scheme: legacySchemes[legacy.scheme].label,
        ...(legacy.headerName && { Header: <Code>{legacy.headerName}</Code> }),
      },
  },
} satisfies Record<string, Section>;

export type SectionName = keyof typeof sections;
