import type { z } from "zod";
import { demandAdmin } from "../access/demand.ts";
import type { EndpointRow } from "../db/schema/endpoints.ts";
import { checkCustomHeaders } from "../egress/headers.ts";
import { checkTlsIdentity } from "../egress/tls.ts";
import type { Context } from "../operation.ts";
import { invalidField, invalidFields } from "../problem.ts";
import { legacyHeaderNames } from "../signing/schemes.ts";
import type { credentialFields } from "./fields.ts";
import { sealContext, unseal } from "./sealed.ts";
import { originOf } from "./target.ts";

type Credentials = Partial<z.output<typeof credentialFields>>;

/** What an endpoint keeps after a change that gives no credentials. Those meant for one origin never go to another. */
export function keptCredentials({ keyring }: Context, row: EndpointRow, url: string | null): Credentials {
  const { headers, tls, legacySecret: secret } = unseal(keyring, row);
  const { legacyScheme: scheme, legacyHeaderName: headerName } = row;
  const legacySignature = scheme && secret ? { scheme, secret, headerName } : null;
  if (originOf(url) === originOf(row.url)) return { headers, tls, legacySignature };
  return { tls: { ca: tls?.ca }, legacySignature };
}

/** Checks the given credentials together with the kept ones, and answers the columns that store them all. */
export function sealCredentials(
  { keyring, principal }: Context,
  endpointId: string,
  given: Credentials,
  kept: Credentials = {},
) {
  const { headers = kept.headers, tls = kept.tls, legacySignature = kept.legacySignature } = given;
  if (given.legacySignature || (given.legacySignature === null && kept.legacySignature)) {
    demandAdmin(principal, "Changing a legacy signature");
  }
  checkHeaders({ headers, legacySignature });
  const tlsError = given.tls && checkTlsIdentity(given.tls);
  if (tlsError) throw invalidField(`tls.${tlsError.field}`, tlsError.error);

  const seal = (part: Parameters<typeof sealContext>[1], text: string) =>
    keyring.encrypt(text, sealContext(endpointId, part));
  const headerNames = Object.keys(headers ?? {});
  const tlsParts = Object.entries(tls ?? {}).flatMap(([part, pem]) => (pem ? [part] : []));
  return {
    headerNames,
    encryptedHeaders: headerNames.length > 0 ? seal("headers", JSON.stringify(headers)) : null,
    tlsParts,
    encryptedTls: tlsParts.length > 0 ? seal("tls", JSON.stringify(tls)) : null,
    legacyScheme: legacySignature?.scheme ?? null,
    legacyHeaderName: legacySignature?.headerName ?? null,
    encryptedLegacySecret: legacySignature ? seal("legacy_secret", legacySignature.secret) : null,
  };
}

function checkHeaders({ headers, legacySignature }: Credentials): void {
  const legacyNames = legacySignature ? legacyHeaderNames(legacySignature) : [];
  if (typeof legacySignature?.headerName === "string") {
    const [fault] = checkCustomHeaders({ [legacySignature.headerName]: "" }, legacyNames.slice(0, -1));
    if (fault) throw invalidField("legacySignature.headerName", fault.error);
  }
  // Someone may paste a whole `Name: value` line as the name, so a path stops where a name would have to.
  const errors = checkCustomHeaders(headers ?? {}, legacyNames).map(({ name, error }) => ({
    path: `headers.${name.trim().split(/[:\s]/, 1).join("").slice(0, 128)}`,
    message: error,
  }));
  if (errors.length > 0) throw invalidFields(errors);
}
