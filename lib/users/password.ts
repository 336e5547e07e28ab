import { randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import { z } from "zod";

const runScrypt = promisify<string, string, number, ScryptOptions, Buffer>(scrypt);

/** One of OWASP's recommended settings: 32 MiB, three times over. Each hash records its own, so they can be raised. */
const cost = { N: 2 ** 15, r: 8, p: 3 };

export const passwordSchema = z
  .string()
  .trim()
  .min(8, "Must be at least 8 characters.")
  .max(256, "Must be at most 256 characters.");

/** The same password must match when it is pasted with a line break, or typed on a keyboard that composes accents. */
function derive(password: string, salt: string, options: typeof cost): Promise<Buffer> {
  return runScrypt(password.trim().normalize("NFKC"), salt, 32, { ...options, maxmem: 256 * options.N * options.r });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  const hash = await derive(password, salt, cost);
  return ["scrypt", cost.N, cost.r, cost.p, salt, hash.toString("base64url")].join("$");
}

/** Takes as long with no hash as with one, so that the time does not tell which addresses have a user. */
export async function verifyPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  if (!stored) return hashPassword(password).then(() => false);
  const [, N, r, p, salt = "", hash = ""] = stored.split("$");
  const actual = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(actual, Buffer.from(hash, "base64url"));
}
