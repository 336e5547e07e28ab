import { expect, test } from "vitest";
import { createAuthority } from "../testing/certificates.ts";
import { checkTlsIdentity } from "./tls.ts";

test("PEM is accepted as pasted, and each fault names its field", () => {
  const { ca, issue } = createAuthority();
  const { cert, key } = issue("client");
  const pasted = (pem) => `  ${pem.replaceAll("\n", "\r\n  ")}`;
  expect(checkTlsIdentity({})).toBeNull();
  expect(checkTlsIdentity({ ca: pasted(ca + ca), cert: pasted(cert), key: pasted(key) })).toBeNull();

  const faults = [
    [{ ca: "ca.pem" }, "ca"],
    [{ ca: ca + ca.slice(0, 200) }, "ca"],
    [{ key }, "cert"],
    [{ cert }, "key"],
    [{ cert: key, key }, "cert"],
    [{ cert, key: cert }, "key"],
    [{ cert, key: issue("other").key }, "key"],
  ];
  for (const [identity, field] of faults) expect(checkTlsIdentity(identity)?.field).toBe(field);
});
