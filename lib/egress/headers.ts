const maxHeaders = 20;
const maxNameLength = 128;

/** Common servers refuse a request whose headers pass 16 KiB, or that has one line over 8 KiB. */
const maxTotalLength = 8000;

/** These frame the message or steer the connection (RFC 9110, section 7.6.1), or describe the signed body. */
const protocolHeaders = new Set([
  "connection",
  "content-encoding",
  "content-length",
  "content-type",
  "expect",
  "host",
  "keep-alive",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
]);

interface HeaderError {
  name: string;
  error: string;
}

/** `reserved` names the further headers that this endpoint already sends. No message repeats a value. */
export function checkCustomHeaders(headers: Record<string, string>, reserved: string[] = []): HeaderError[] {
  const entries = Object.entries(headers);
  const reservedNames = reserved.map((name) => name.toLowerCase());
  const errors: HeaderError[] = [];
  const seen = new Set<string>();
  let totalLength = 0;

  for (const [index, [name, value]] of entries.entries()) {
    totalLength += name.length + value.length;
    const limit = limitError(index + 1, totalLength);
    if (limit) return [...errors, { name, error: limit }];

    const error = nameError(name, reservedNames, seen) ?? valueError(value);
    if (error) errors.push({ name, error });
    seen.add(name.toLowerCase());
  }
  return errors;
}

function limitError(count: number, totalLength: number): string | null {
  if (count > maxHeaders) return `An endpoint can have at most ${maxHeaders} custom headers.`;
  return totalLength > maxTotalLength ? `Custom headers can have at most ${maxTotalLength} characters in all.` : null;
}

function nameError(name: string, reserved: string[], seen: Set<string>): string | null {
  if (name.length > maxNameLength || !/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
    return `A header name has 1 to ${maxNameLength} letters, digits or hyphens, with no space or colon.`;
  }
  const lowerCase = name.toLowerCase();
  if (protocolHeaders.has(lowerCase) || lowerCase.startsWith("webhook-") || reserved.includes(lowerCase)) {
    return "This header is reserved for Hookwell.";
  }
  return seen.has(lowerCase) ? "This header is given twice: header names ignore case." : null;
}

function valueError(value: string): string | null {
  if (/[\r\n]/.test(value)) return "A header value cannot hold a line break.";
  return /[^\t -~]/.test(value) ? "A header value can hold only printable ASCII characters." : null;
}
