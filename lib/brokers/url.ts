import { unescape as percentDecode } from "node:querystring";
import { z } from "zod";

const remedy =
  "Must be like amqps://user:password@host:5671/vhost, with no query. Percent-encode any / ? # or @ in the password.";

/** A password with a bare slash would be read as part of the path, which replies show. */
export const brokerUrlSchema = z
  .string()
  .trim()
  .max(2048)
  .refine((text) => /^amqps?:\/\/[^/?#\s]+(\/[^?#@\s]*)?$/i.test(text) && URL.parse(text) !== null, remedy)
  .describe("Stored encrypted. Replies show it without the password.");

export function withoutPassword(text: string): string {
  return Object.assign(new URL(text), { password: "" }).href;
}

export function parseBrokerUrl(text: string) {
  const { protocol, hostname, port, username, password, pathname } = new URL(text);
  return {
    protocol: protocol.slice(0, -1),
    hostname: hostname.toLowerCase().replace(/^\[|\]$/g, ""),
    port: port ? Number(port) : undefined,
    ...(username && { username: percentDecode(username), password: percentDecode(password) }),
    vhost: pathname.slice(1),
  };
}
