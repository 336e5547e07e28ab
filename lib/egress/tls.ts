import { createPrivateKey, X509Certificate } from "node:crypto";
import { createSecureContext, type SecureContext } from "node:tls";

/** PEM texts. `ca` replaces the public authorities; `cert` and `key` are a client certificate. */
export interface TlsIdentity {
  ca?: string;
  cert?: string;
  key?: string;
}

interface TlsError {
  field: keyof TlsIdentity;
  error: string;
}

const notCertificates = "This must be one or more PEM certificates, each from its BEGIN line to its END line.";

/** No message repeats the input, or OpenSSL's own words about it. */
export function checkTlsIdentity(identity: TlsIdentity): TlsError | null {
  const { ca, cert, key } = trimmed(identity);
  if (ca !== undefined && !firstCertificate(ca)) return { field: "ca", error: notCertificates };
  if (cert === undefined && key === undefined) return null;
  if (cert === undefined) return { field: "cert", error: "A private key needs its client certificate." };
  if (key === undefined) return { field: "key", error: "A client certificate needs its private key." };

  const certificate = firstCertificate(cert);
  if (!certificate) return { field: "cert", error: notCertificates };
  const privateKey = orNull(() => createPrivateKey(key));
  if (!privateKey) return { field: "key", error: "This must be a PEM private key with no passphrase." };
  if (!certificate.checkPrivateKey(privateKey)) {
    return { field: "key", error: "This key does not belong to the certificate, which must come first in its chain." };
  }
  if (orNull(() => secureContextOf(identity))) return null;
  return { field: "cert", error: "TLS cannot use this certificate: its key or its signature is too weak." };
}

export function secureContextOf(identity: TlsIdentity): SecureContext {
  return createSecureContext({ ...trimmed(identity), minVersion: "TLSv1.2" });
}

/** OpenSSL skips a PEM block that is indented, as one copied from a YAML file is. */
function trimmed({ ca, cert, key }: TlsIdentity): TlsIdentity {
  const trimLines = (pem?: string) =>
    pem
      ?.split("\n")
      .map((line) => line.trim())
      .join("\n");
  return { ca: trimLines(ca), cert: trimLines(cert), key: trimLines(key) };
}

/** Null unless every certificate in the text is sound: OpenSSL would drop a broken one, and the rest, in silence. */
function firstCertificate(pem: string): X509Certificate | null {
  const blocks = pem.match(/^-----BEGIN CERTIFICATE-----[^-]*(-----END CERTIFICATE-----)?/gm) ?? [];
  return orNull(() => blocks.map((block) => new X509Certificate(block)))?.[0] ?? null;
}

function orNull<Value>(parse: () => Value): Value | null {
  try {
    return parse();
  } catch {
    return null;
  }
}
