import type { CatalogueEntry } from "@/components/subscriptions/type-picker.tsx";
import type { EventType } from "@/lib/event-types/read.ts";
import { JsonBlock } from "./json-block.tsx";

export function toCatalogueEntry({
  name,
  description,
  deprecation,
  internal,
  example,
  schema,
}: EventType): CatalogueEntry {
  const details = (example || schema) && (
    <>
      {example && <JsonBlock label="Example" text={example.text} />}
      {schema && <JsonBlock label="Schema" text={schema.text} />}
    </>
  );
  return { name, description, deprecation, internal, details };
}
