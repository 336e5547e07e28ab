import type { RawJson } from "../json/raw.ts";
import { invalidField, Problem } from "../problem.ts";
import { type Catalogue, isProcessType, unregistered } from "./catalogue.ts";

interface Door {
  isStrict?: boolean;
  /** A tenant's own key, which must not speak for a source or a process. */
  isTenant?: boolean;
  /** Places the event in a batch. */
  pathPrefix?: string;
}

/** Throws if the catalogue refuses an event that is being published. */
export function admit(
  catalogue: Catalogue,
  { type, data }: { type: string; data: RawJson },
  { isStrict = catalogue.isStrict, isTenant = false, pathPrefix = "" }: Door = {},
): void {
  if (isTenant && (isProcessType(type) || type.startsWith("inbound.") || catalogue.sourceNamedBy(type))) {
    const message = "This type is reserved for a source or a process, so a tenant cannot publish it.";
    throw new Problem("forbidden", message, [{ path: `${pathPrefix}type`, message }]);
  }
  const fault = isStrict && catalogue.lacks(type) ? unregistered : catalogue.validatorOf(type)?.(data.text);
  if (fault) throw invalidField(pathPrefix + fault.path, fault.message);
}
