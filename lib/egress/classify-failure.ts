import type { ErrorCode } from "./failures.ts";

/** A failure whose code is already known. It has no `code` property, so undici passes it on untouched. */
export class EgressError extends Error {
  override readonly name = "EgressError";

  constructor(readonly errorCode: ErrorCode) {
    super(errorCode);
  }
}

/** Matched against the codes of Node, OpenSSL and undici, in order. Their messages change between versions. */
const systemCodes: [RegExp, ErrorCode][] = [
  [/^(ENOTFOUND|ENODATA|EBADNAME)$/, "dns_not_found"],
  [/^ECONNREFUSED$/, "connection_refused"],
  [/^(EHOSTUNREACH|EHOSTDOWN|ENETUNREACH|ENETDOWN|EADDRNOTAVAIL|EAFNOSUPPORT)$/, "host_unreachable"],
  [/^(ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_SOCKET)$/, "connection_closed"],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, "tls_certificate_expired"],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, "tls_hostname_mismatch"],
  [/^ERR_SSL_.*ALERT_.*(CERTIFICATE|UNKNOWN_CA)/, "tls_client_certificate"],
  [/^(CERT_|UNABLE_TO_|INVALID_(CA|PURPOSE)$)|SELF_SIGNED_CERT/, "tls_certificate_untrusted"],
  [/^(ERR_SSL_|ERR_TLS_|EPROTO$)/, "tls_handshake_failed"],
  [/^(HTTPParserError$|HPE_|UND_ERR_HEADERS_OVERFLOW$|UND_ERR_RES_CONTENT_LENGTH_MISMATCH$)/, "invalid_response"],
  [/^(UND_ERR_INVALID_ARG|UND_ERR_NOT_SUPPORTED|UND_ERR_REQ_CONTENT_LENGTH_MISMATCH)$/, "invalid_request"],
];

export function classifyError(error: unknown): ErrorCode {
  if (error instanceof EgressError) return error.errorCode;
  // undici's parser error has no code, only its class's name.
  const { name, code = name } = error as NodeJS.ErrnoException;
  return systemCodes.find(([pattern]) => pattern.test(code))?.[1] ?? "network_error";
}

export function classifyStatus(status: number): ErrorCode | null {
  if (status < 300) return null;
  if (status < 400) return "redirect";
  return status === 429 ? "rate_limited" : "http_status";
}
