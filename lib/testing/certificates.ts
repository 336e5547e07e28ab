import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

const newKey = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";

/** A private authority that lasts as long as the test. A certificate of 0 days has expired as it is issued. */
export function createAuthority() {
  const folder = mkdtempSync(join(tmpdir(), "hookwell-ca-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const openssl = (command, input = "") =>
    execFileSync("openssl", command.split(" "), { cwd: folder, input, stdio: "pipe", encoding: "utf8" });

  const ca = openssl(`req -x509 ${newKey} -keyout ca.key -subj /CN=test-authority -days 2`);
  openssl("x509 -out ca.pem", ca);
  return {
    ca,
    issue(name, days = 2) {
      const request = openssl(`req ${newKey} -keyout leaf.key -subj /CN=${name} -addext subjectAltName=DNS:${name}`);
      const cert = openssl(`x509 -req -CA ca.pem -CAkey ca.key -copy_extensions copy -days ${days}`, request);
      return { cert, key: readFileSync(join(folder, "leaf.key"), "utf8") };
    },
  };
}
