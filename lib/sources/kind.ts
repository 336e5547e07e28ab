import { z } from "zod";
import type { SourceRow } from "../db/schema/sources.ts";
import type { Context } from "../operation.ts";

export const sourceStateSchema = z.object({
  status: z
    .enum(["ok", "inactive", "connecting", "broken"])
    .describe("`broken` needs someone's attention, and `message` says what to do."),
  message: z.string().nullable(),
});

export type SourceState = z.output<typeof sourceStateSchema>;

export const workingState: SourceState = { status: "ok", message: null };

/** The part of a source's row that its kind decides. */
export interface SourceDraft {
  name: string;
  tenantId: string | null;
  /** Stored as JSON in the clear. */
  config: unknown;
  /** Stored as encrypted JSON. `readSecrets` gives them back. */
  secrets?: unknown;
}

/**
 * What one kind of source supplies. The operations see to the fields that every source has (`published`, `readers`,
 * `lockColumns`, `active`), and to access, storage and the audit log. Every hook that writes runs in their transaction.
 */
export interface SourceKind<
  Create extends z.ZodObject = z.ZodObject,
  Update extends z.ZodObject = z.ZodObject,
  Resource extends z.ZodObject = z.ZodObject,
> {
  /** Strict objects of the kind's own fields. `name` and `tenant` are among those for creating. */
  createInput: Create;
  updateInput: Update;
  /** The kind's own fields in a reply. */
  resource: Resource;
  create(context: Context, input: z.output<Create>): SourceDraft | Promise<SourceDraft>;
  /** Answers what changes. Called for every update, also one that gives none of the kind's fields. */
  update(context: Context, source: SourceRow, input: z.output<Update>): SourceChanges | Promise<SourceChanges>;
  afterSave?(context: Context, source: SourceRow): Promise<void>;
  afterRemove?(context: Context, source: SourceRow): Promise<void>;
  describe(context: Context, source: SourceRow): Described<Resource> | Promise<Described<Resource>>;
}

/** Subscriptions name a source's events, so its name stays. */
type SourceChanges = Partial<Omit<SourceDraft, "name">>;

/** A source that is switched off shows as `inactive`, whatever its kind says. */
type Described<Resource extends z.ZodObject> = z.output<Resource> & { state: SourceState };

export function sourceKind<Create extends z.ZodObject, Update extends z.ZodObject, Resource extends z.ZodObject>(
  kind: SourceKind<Create, Update, Resource>,
): SourceKind<Create, Update, Resource> {
  return kind;
}
