import { and, eq, isNull } from "drizzle-orm";
import type { z } from "zod";
import { portalOperations } from "./access/portal.ts";
import { can, type Permission, type Principal } from "./access/principal.ts";
import { announceChange } from "./audit/announce.ts";
import { type Database, transaction } from "./db/database.ts";
import { databaseUnavailable, driverError, isUnavailable } from "./db/errors.ts";
import { auditEntry, tenant } from "./db/schema/tenancy.ts";
import { parseInput } from "./input.ts";
import { notFound, Problem } from "./problem.ts";
import type { Runtime } from "./runtime.ts";

export interface Context extends Omit<Runtime, "close"> {
  principal: Principal;
  /** The HTTP request, if there is one. Its signal is made on first use, so only an operation that waits pays for it. */
  request?: Pick<Request, "signal">;
  /** Adds this operation's audit row, in the transaction of `db`. Details never hold a secret or a payload. */
  audit(target: { id: string | null; tenantId: string | null }, details?: Record<string, unknown>): Promise<void>;
  /** For an operation that is not `atomic`: runs a part of it in a transaction. */
  atomically<Result>(run: (context: Context) => Promise<Result>): Promise<Result>;
}

interface Definition<Input extends z.ZodObject, Output extends z.ZodType> {
  /** `noun.verb`, as the audit log shows it. */
  name: string;
  summary: string;
  permission: Permission;
  /** Refused to a principal of one tenant. */
  instanceOnly?: boolean;
  /** Whether `run` is one transaction. By default it is, unless the operation only reads. */
  atomic?: boolean;
  /** `run` sees to a tenant that does not exist; by default that is "not found". */
  acceptsUnknownTenant?: boolean;
  /**
   * A `tenantId` field is checked against the principal's. Where it is optional and left out, an instance-wide
   * principal acts on every tenant, and any other on its own.
   */
  input: Input;
  output: Output;
  run(context: Context, input: z.output<Input>): Promise<z.output<Output>>;
}

export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType>
  extends Omit<Definition<Input, Output>, "run"> {
  call(
    runtime: Runtime,
    principal: Principal,
    input: z.input<Input>,
    request?: Context["request"],
  ): Promise<z.output<Output>>;
}

/** A rule is written once, in an operation. REST routes, server actions and the library only call it. */
export function operation<Input extends z.ZodObject, Output extends z.ZodType>({
  run,
  ...definition
}: Definition<Input, Output>): Operation<Input, Output> {
  const { name, permission, atomic = permission !== "webhooks.view" } = definition;

  async function call(runtime: Runtime, principal: Principal, given: z.input<Input>, request?: Context["request"]) {
    if (!isAllowed(principal, definition)) {
      const needed = definition.instanceOnly ? `${permission} on the whole instance` : permission;
      throw new Problem(
        "forbidden",
        principal.isPortal ? "This portal session may not do that." : `This needs ${needed}.`,
      );
    }
    const input = parseInput(definition.input, given);
    const tenantId = "tenantId" in definition.input.shape ? scopeToTenant(principal, input) : undefined;

    const checkAndRun = async (context: Context) => {
      if (tenantId && !definition.acceptsUnknownTenant) await requireTenant(context.db, tenantId);
      return run(context, input);
    };
    const context = createContext(runtime, principal, name, runtime.db);
    context.request = request;
    return (atomic ? context.atomically(checkAndRun) : checkAndRun(context)).catch(rethrowSafely);
  }

  return { ...definition, call };
}

export function isAllowed(
  principal: Principal,
  needs: Pick<Operation, "name" | "permission" | "instanceOnly">,
): boolean {
  if (principal.isPortal) {
    const role = portalOperations[needs.name];
    return role !== undefined && can(principal, `webhooks.${role}`);
  }
  return can(principal, needs.permission) && !(needs.instanceOnly && principal.tenantId !== null);
}

function scopeToTenant(principal: Principal, input: { tenantId?: unknown }): string | undefined {
  if (principal.tenantId !== null) {
    input.tenantId ??= principal.tenantId;
    if (input.tenantId !== principal.tenantId) throw notFound("tenant");
  }
  return typeof input.tenantId === "string" ? input.tenantId : undefined;
}

async function requireTenant(db: Database, tenantId: string): Promise<void> {
  const exists = await db.$count(tenant, and(eq(tenant.id, tenantId), isNull(tenant.deletedAt)));
  if (!exists) throw notFound("tenant");
}

function createContext(runtime: Runtime, principal: Principal, action: string, db: Database): Context {
  const { keyring, settings, log } = runtime;
  return {
    keyring,
    settings,
    log,
    db,
    principal,
    async audit({ id, tenantId }, details = {}) {
      await db.insert(auditEntry).values({ tenantId, actor: principal.actor, action, targetId: id, details });
      await announceChange(db.sql, { action, id, tenantId, actor: principal.actor });
    },
    atomically: (run) => transaction(runtime.db, (tx) => run(createContext(runtime, principal, action, tx))),
  };
}

export function rethrowSafely(error: unknown): never {
  if (isUnavailable(error)) throw databaseUnavailable();
  throw driverError(error);
}
