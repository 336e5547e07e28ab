import { StringDecoder } from "node:string_decoder";

const maxExcerptBytes = 2048;
const maxHeadersBytes = 2048;

/** Masking a value such as "1" or "eu" would garble every response, and protect nothing. */
const minSecretLength = 4;

const credentialHeader = /cookie|authorization|token|secret|password|api-?key|session/;

/** Control characters, less tab and line ends. PostgreSQL refuses NUL, and a terminal would obey the others. */
const unprintable = /[^\P{Cc}\t\n\r]/gu;

/** Turns an endpoint's responses into text that is safe to store and to show. */
export class ResponseText {
  /** How much body `excerpt` needs: enough to recognise a secret that straddles the cut. */
  readonly bytesNeeded: number;
  private readonly echoes: string[];

  constructor(secrets: string[]) {
    this.echoes = [...new Set(secrets.flatMap(echoesOf))].sort((a, b) => b.length - a.length);
    this.bytesNeeded = maxExcerptBytes + (this.echoes[0]?.length ?? 0);
  }

  /** Takes lower-case names and their values in turn. `location` goes first, so that no cut loses it. */
  headers(fields: string[]): string {
    const lines: string[] = [];
    for (let index = 0; index < fields.length; index += 2) {
      const name = fields[index] ?? "";
      const value = credentialHeader.test(name) ? "[masked]" : fields[index + 1];
      if (name === "location") lines.unshift(`${name}: ${value}`);
      else lines.push(`${name}: ${value}`);
    }
    return printable(this.mask(lines.join("\n")), maxHeadersBytes);
  }

  excerpt(chunks: Buffer[]): string | null {
    if (chunks.length === 0) return null;
    return printable(this.mask(decodeUpTo(Buffer.concat(chunks), this.bytesNeeded)), maxExcerptBytes);
  }

  /** Keeps the length, or a secret cut short at the end of the bytes read could slide into the excerpt. */
  private mask(text: string): string {
    let masked = text;
    for (const echo of this.echoes)
      if (masked.includes(echo)) masked = masked.replaceAll(echo, "*".repeat(echo.length));
    return masked;
  }
}

/** Receivers echo a value whole or without its "Bearer " or "whsec_", and as it is or escaped for JSON or a URL. */
function echoesOf(secret: string): string[] {
  const value = Buffer.from(secret.trim()).toString();
  return [value, value.replace(/^(\S+ +|whsec_)/, "")]
    .filter((part) => part.length >= minSecretLength)
    .flatMap((part) => {
      const json = JSON.stringify(part).slice(1, -1);
      return [part, json, json.replaceAll("/", "\\/"), encodeURIComponent(part)];
    });
}

function printable(text: string, maxBytes: number): string {
  const clean = text.replace(unprintable, "\uFFFD");
  return Buffer.byteLength(clean) <= maxBytes ? clean : decodeUpTo(Buffer.from(clean), maxBytes);
}

/** A decoder holds back a character that the cut splits. */
function decodeUpTo(bytes: Buffer, maxBytes: number): string {
  if (bytes.length < maxBytes) return bytes.toString();
  return new StringDecoder().write(bytes.subarray(0, maxBytes));
}
