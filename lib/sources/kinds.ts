import { rabbitmqKind } from "../brokers/kind.ts";
import type { SourceRow } from "../db/schema/sources.ts";
import { inboundKind } from "../inbound/kind.ts";
import { tableKind } from "../tables/kind.ts";
import type { SourceKind } from "./kind.ts";

export const sourceKinds = {
  table: tableKind,
  inbound: inboundKind,
  rabbitmq: rabbitmqKind,
};

export type KindName = keyof typeof sourceKinds;

export const kindNames = Object.keys(sourceKinds) as [KindName, ...KindName[]];

export function kindOf({ kind }: Pick<SourceRow, "kind">): SourceKind {
  return sourceKinds[kind as KindName];
}
