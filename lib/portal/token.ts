import { randomBytes } from "node:crypto";
import { hashKey } from "../api-keys/token.ts";

/** A link's or a session's token, and the hash that is all Hookwell keeps of it. */
export function generateToken(): { token: string; tokenHash: string } {
  const token = `hwp_${randomBytes(32).toString("hex")}`;
  return { token, tokenHash: hashKey(token) };
}
