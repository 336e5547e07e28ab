import { Problem } from "../problem.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Drops a byte-order mark, and refuses bytes that a lenient decoder would silently replace. */
export function decodeUtf8(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Problem("invalid_json", "The body is not valid UTF-8.");
  }
}
