import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Raw JSON has no form that JSON Schema could state, and comes out as "anything". */
export function toJsonSchema(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override({ jsonSchema }) {
      // The format says it all, and zod's pattern for it fills a screen.
      if (jsonSchema.format === "date-time") delete jsonSchema.pattern;
    },
  });
  return converted;
}

export function propertiesOf(schema: JsonSchema): Record<string, JsonSchema> {
  return (schema.properties ?? {}) as Record<string, JsonSchema>;
}
