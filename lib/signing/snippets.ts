export interface Snippet {
  language: string;
  /** The command that installs what the code imports. */
  install?: string;
  code: string;
}

const node = `import { Webhook } from "standardwebhooks";

export async function POST(request) {
  const webhook = new Webhook(process.env.WEBHOOK_SECRET);
  const body = await request.text();
  try {
    webhook.verify(body, Object.fromEntries(request.headers));
  } catch {
    return new Response(null, { status: 401 });
  }
  // Store the body under its webhook-id here.
  return new Response(null, { status: 204 });
}`;

const python = `from standardwebhooks import Webhook

event = Webhook(secret).verify(raw_body, headers)  # raises if it is not genuine`;

const java = `import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

final class Webhooks {
  /** Takes the headers webhook-id, webhook-timestamp and webhook-signature, and the raw body. */
  static boolean isGenuine(String secret, String id, String timestamp, String signatures, byte[] body)
      throws GeneralSecurityException {
    if (id == null || signatures == null || timestamp == null || !timestamp.matches("[0-9]{1,12}")) return false;
    if (Math.abs(Instant.now().getEpochSecond() - Long.parseLong(timestamp)) > 300) return false;

    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(Base64.getDecoder().decode(secret.replaceFirst("^whsec_", "")), "HmacSHA256"));
    mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
    byte[] expected = ("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body))).getBytes(UTF_8);
    for (String signature : signatures.split(" ")) {
      if (MessageDigest.isEqual(expected, signature.getBytes(UTF_8))) return true;
    }
    return false;
  }
}`;

const nodeWithHookwell = `import { verifyRequest, WebhookVerificationError } from "hookwell/verify";

export async function POST(request) {
  try {
    const { id, body } = await verifyRequest(request, process.env.WEBHOOK_SECRET);
    // Store the body under its id here.
    return new Response(null, { status: 204 });
  } catch (error) {
    if (error instanceof WebhookVerificationError) return new Response(error.code, { status: 401 });
    throw error;
  }
}`;

/** Verification code for a receiver to copy, by the kind of signature that it gets. */
export const snippets: Record<"v1" | "v1a", Snippet[]> = {
  v1: [
    { language: "Node.js", install: "npm install standardwebhooks", code: node },
    { language: "Python", install: "pip install standardwebhooks", code: python },
    { language: "Java", code: java },
  ],
  v1a: [{ language: "Node.js", install: "npm install hookwell", code: nodeWithHookwell }],
};
