import { execFile } from "node:child_process";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { toolsDir } from "../lib/cluster/binaries.ts";
import { packageRoot } from "../lib/package-root.ts";
import { rotateSecret } from "../lib/secrets/rotate.ts";
import { generateSecret, publicKeyOf } from "../lib/signing/secret.ts";
import { snippets } from "../lib/signing/snippets.ts";
import { startHookwell } from "../lib/testing/instance.ts";
import { addReceiver, untilStatuses } from "../lib/testing/traffic.ts";
import { emptyFolder } from "./command.ts";

// Each harness puts a snippet, unchanged, into a program that prints its verdict on every request in its arguments.
// A request is five of them: the secret, three headers, and the body in base64.
const harnesses = {
  "Node.js": {
    file: "main.mjs",
    program: process.execPath,
    wrap: (code) => `${code}
for (const args = process.argv.slice(2); args.length > 0; ) {
  const [secret, id, timestamp, signature, body] = args.splice(0, 5);
  process.env.WEBHOOK_SECRET = secret;
  const headers = { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": signature };
  const request = new Request("http://localhost/", { method: "POST", headers, body: Buffer.from(body, "base64") });
  console.log(String((await POST(request)).ok));
}`,
  },
  Python: {
    file: "main.py",
    program: "python3",
    wrap: (code) => `import base64, sys
from standardwebhooks.webhooks import WebhookVerificationError
for secret, *values, body in zip(*[iter(sys.argv[1:])] * 5):
    headers = dict(zip(["webhook-id", "webhook-timestamp", "webhook-signature"], values))
    raw_body = base64.b64decode(body)
    try:
        exec(${JSON.stringify(code)})
        print("true")
    except WebhookVerificationError:
        print("false")`,
  },
  Java: {
    file: "Main.java",
    program: "java",
    // Java runs a source file's first class, which must follow the imports.
    wrap: (code) =>
      code.replace(
        /^(?=final class)/m,
        `class Main {
          public static void main(String[] args) throws Exception {
            for (int i = 0; i < args.length; i += 5) System.out.println(Webhooks.isGenuine(
              args[i], args[i + 1], args[i + 2], args[i + 3], java.util.Base64.getDecoder().decode(args[i + 4])));
          }
        }\n`,
      ),
  },
};

async function verdicts({ language, code }, requests) {
  const { file, program, wrap } = harnesses[language];
  const cwd = await emptyFolder();
  await mkdir(join(cwd, "node_modules"));
  await symlink(packageRoot, join(cwd, "node_modules/hookwell"));
  await symlink(join(packageRoot, "node_modules/standardwebhooks"), join(cwd, "node_modules/standardwebhooks"));
  await writeFile(join(cwd, file), wrap(code));
  const args = requests.flatMap(([secret, { headers, body }]) => [
    secret,
    ...["id", "timestamp", "signature"].map((name) => headers[`webhook-${name}`]),
    Buffer.from(body).toString("base64"),
  ]);
  const env = { ...process.env, PYTHONPATH: join(toolsDir, "python") };
  const { stdout } = await promisify(execFile)(program, [file, ...args], { cwd, env });
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const allSnippets = Object.entries(snippets).flatMap(([kind, list]) => list.map((snippet) => ({ kind, ...snippet })));

test.each(allSnippets)("the documented $language code for $kind accepts only what is genuine", async (snippet) => {
  expect(await readFile(join(packageRoot, "docs/receivers.md"), "utf8")).toContain(`\n${snippet.code}\n\`\`\``);

  const secrets = Array.from({ length: 3 }, () => generateSecret(snippet.kind));
  const [oldKey, newKey, strangersKey] = secrets.map((secret) => publicKeyOf(secret) ?? secret);
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { secret: secrets[0] });
  async function deliver() {
    const delivered = receiver.requests.length + 1;
    await hookwell.sql`select webhooks.emit('order.paid', '{"id": 9007199254740993, "total": 1.10, "note": "é 🎁"}')`;
    await untilStatuses(hookwell, { delivered });
    return receiver.requests.at(-1);
  }
  const before = await deliver();
  await hookwell.call(rotateSecret, { ...receiver.ref, secret: secrets[1], overlapSeconds: 60 });
  const during = await deliver();
  await hookwell.advanceClock(61);
  const after = await deliver();

  const genuine = [
    [oldKey, before],
    [oldKey, during],
    [newKey, during],
    [newKey, after],
  ];
  const tampered = { ...before, body: before.body.replace("1.10", "9.10") };
  const forged = [
    [oldKey, tampered],
    [strangersKey, before],
    [oldKey, after],
  ];
  expect(await verdicts(snippet, [...genuine, ...forged])).toEqual([
    ...genuine.map(() => true),
    ...forged.map(() => false),
  ]);
});
