import type { ActionResult } from "@/components/ui/result.ts";
import { refusalAt } from "@/components/ui/result.ts";
import { RawJson } from "@/lib/json/raw.ts";
import { parseJson } from "@/lib/json/syntax.ts";
import { isProblem } from "@/lib/problem.ts";

/**
 * Gives `run` the JSON that was typed into each field as it stands, or null for an empty one. A syntax error is refused
 * at its field. Send such texts to a server action as strings: in `FormData`, their line ends would become CRLF.
 */
export async function withJsonFields<Name extends string, Data>(
  texts: Record<Name, string>,
  run: (values: Record<Name, RawJson | null>) => Promise<ActionResult<Data>>,
): Promise<ActionResult<Data>> {
  const values = {} as Record<Name, RawJson | null>;
  for (const path of Object.keys(texts) as Name[]) {
    const text = String(texts[path]).trim();
    try {
      if (text) parseJson(text);
    } catch (error) {
      if (!isProblem(error)) throw error;
      return refusalAt(path, error.message);
    }
    values[path] = text ? new RawJson(text) : null;
  }
  return run(values);
}
