import { LRUCache } from "lru-cache";
import type { SourceRow } from "../db/schema/sources.ts";
import type { FieldError } from "../problem.ts";
import { compileSchema, type Validator } from "./schema.ts";

export type SourceRules = Pick<SourceRow, "id" | "kind" | "name" | "published" | "readers" | "lockColumns"> & {
  isDeleted: boolean;
};

interface TypeRules {
  name: string;
  /** Both are JSON. */
  version: string | null;
  schema: string | null;
  published: boolean;
}

interface Stored {
  stamp: string;
  hookedTypes: string[];
  isStrict: boolean;
  types: TypeRules[];
  sources: SourceRules[];
}

/** By the schema's text, so that they outlive a reload. */
const validators = new LRUCache<string, Validator>({ max: 2000, memoMethod: (schema) => compileSchema(schema) });

export const unregistered: FieldError = {
  path: "type",
  message: "Is not in the event catalogue, and this instance accepts only registered types.",
};

export function isProcessType(type: string): boolean {
  return type.startsWith("process.");
}

/** What publishing and routing know of event types and sources, as of one moment. */
export class Catalogue {
  readonly stamp: string;
  readonly isStrict: boolean;
  readonly hookedTypes: ReadonlySet<string>;
  readonly types: ReadonlyMap<string, TypeRules>;
  readonly sources: ReadonlyMap<string, SourceRules>;
  readonly #byNamespace = new Map<string, SourceRules>();

  /** Takes what `webhooks.read_catalogue` returns. */
  constructor(json: string) {
    const { stamp, isStrict, hookedTypes, types, sources }: Stored = JSON.parse(json);
    this.stamp = stamp;
    this.isStrict = isStrict;
    this.hookedTypes = new Set(hookedTypes);
    this.types = new Map(types.map((type) => [type.name, type]));
    this.sources = new Map(sources.map((source) => [source.id, source]));
    for (const source of sources.filter(({ isDeleted }) => !isDeleted)) {
      this.#byNamespace.set(source.kind === "inbound" ? `inbound.${source.name}` : source.name, source);
    }
  }

  /** The source whose name a type, or a pattern, starts with. */
  sourceNamedBy(type: string): SourceRules | undefined {
    const [first = "", second] = type.split(".", 2);
    if (second === undefined) return undefined;
    return this.#byNamespace.get(`${first}.${second}`) ?? this.#byNamespace.get(first);
  }

  /** Whether a tenant is kept from the type's events. `isPublic` in visibility.ts is the same rule for stored events. */
  isInternal(type: string, tenantId: string | null, source: SourceRules | undefined): boolean {
    if (!source) return isProcessType(type) && !this.types.get(type)?.published;
    return !source.published || (tenantId !== null && source.readers?.includes(tenantId) === false);
  }

  validatorOf(type: string): Validator | undefined {
    const schema = this.types.get(type)?.schema;
    return schema ? validators.memo(schema) : undefined;
  }

  /** Whether strictness applies, for an event that no source made. */
  lacks(type: string): boolean {
    return !this.types.has(type) && !isProcessType(type);
  }
}
