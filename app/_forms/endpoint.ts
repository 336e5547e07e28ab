import { fieldsOf } from "@/app/_forms/fields.ts";
import { secondsPer } from "@/components/endpoints/wording.ts";
import { splitWords } from "@/components/lists.ts";
import type { ActionResult } from "@/components/ui/result.ts";
import { refusalOf } from "@/components/ui/result.ts";
import { parseJson } from "@/lib/json/syntax.ts";
import { invalidField, isProblem } from "@/lib/problem.ts";
import { numberOf } from "./fields.ts";

// Turns what people type into an operation's input. The operation judges the values.

type Texts = ReturnType<typeof fieldsOf>;

function durationsOf(field: string, text = ""): number[] {
  return splitWords(text.toLowerCase().replace(/(?<=\d) (?=[a-z])/g, "")).map((part) => {
    const [, amount, unit] = /^(\d+(?:\.\d+)?)(s|m|min|h|d)?$/.exec(part) ?? [];
    if (!amount) throw invalidField(field, "Write each time as a number and s, m, h or d, such as 30s or 2h.");
    return Math.round(Number(amount) * secondsPer[(unit?.charAt(0) ?? "s") as keyof typeof secondsPer]);
  });
}

/** A line may hold a credential, so a refusal gives only its number. */
function headersOf(text = ""): Record<string, string> {
  const headers = new Map<string, string>();
  for (const [index, line] of text.trim().split("\n").entries()) {
    if (index > 0 && !line.trim()) continue;
    const [, name, value] = /^([^:]+):(.+)$/.exec(line.trim()) ?? [];
    if (!name || !value) throw invalidField("headers", `Line ${index + 1} must be Name: value.`);
    if (headers.has(name.trim())) throw invalidField("headers", `Line ${index + 1} repeats a header.`);
    headers.set(name.trim(), value);
  }
  return Object.fromEntries(headers);
}

function metadataOf(text = ""): unknown {
  try {
    return parseJson(text.trim() || "{}");
  } catch (error) {
    throw isProblem(error) ? invalidField("metadata", error.message) : error;
  }
}

function rateLimitOf({ "rateLimit.limit": limit, "rateLimit.periodSeconds": period }: Texts) {
  if (!limit?.trim()) return null;
  const [periodSeconds, another] = durationsOf("rateLimit.periodSeconds", period);
  if (another !== undefined) throw invalidField("rateLimit.periodSeconds", "Give one time, such as 90s.");
  return { limit: numberOf(limit), periodSeconds };
}

function tlsOf({ "tls.ca": ca, "tls.cert": cert, "tls.key": key }: Texts) {
  if (!(ca || cert || key)) throw invalidField("tls.ca", "Give an authority, or a client certificate and its key.");
  return { ca, cert, key };
}

const readers: Record<string, (texts: Texts) => unknown> = {
  name: ({ name }) => name?.trim() || null,
  url: ({ url }) => url ?? "",
  internalAllowlist: ({ internalAllowlist }) => splitWords(internalAllowlist),
  description: ({ description }) => description?.replaceAll("\r\n", "\n") ?? null,
  metadata: ({ metadata }) => metadataOf(metadata),
  retrySchedule: ({ retrySchedule }) => durationsOf("retrySchedule", retrySchedule),
  timeoutSeconds: ({ timeoutSeconds }) => numberOf(timeoutSeconds),
  maxConcurrency: ({ maxConcurrency }) => numberOf(maxConcurrency),
  rateLimit: rateLimitOf,
  ordering: ({ ordering }) => ordering,
  bodyFormat: ({ bodyFormat }) => bodyFormat,
  headers: ({ headers }) => headersOf(headers),
  tls: tlsOf,
  legacySignature: (texts) => ({
    scheme: texts["legacySignature.scheme"],
    secret: texts["legacySignature.secret"],
    headerName: texts["legacySignature.headerName"],
  }),
};

/** Gives `run` the settings that the form has fields for, so that saving one group leaves the others alone. */
export async function withSettings<Data>(
  form: FormData,
  run: (settings: Record<string, unknown>) => Promise<ActionResult<Data>>,
): Promise<ActionResult<Data>> {
  const texts = fieldsOf(form);
  if (texts.remove) return run({ [texts.remove]: null });
  const given = new Set(Object.keys(texts).map((name) => name.split(".")[0]));
  try {
    const wanted = Object.entries(readers).filter(([name]) => given.has(name));
    return await run(Object.fromEntries(wanted.map(([name, read]) => [name, read(texts)])));
  } catch (error) {
    if (!isProblem(error)) throw error;
    return refusalOf(error);
  }
}

export function secretChoiceOf(form: FormData) {
  const { secret, secretEnvironmentVariable, signatureKind } = fieldsOf(form);
  return { secret, secretEnvironmentVariable, signatureKind };
}

export function overlapOf(form: FormData): number | undefined {
  return durationsOf("overlap", fieldsOf(form).overlap)[0];
}
