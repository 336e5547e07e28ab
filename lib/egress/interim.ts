const statusOffset = "HTTP/1.1 ".length;
const digitOne = 0x31;

const leadingInterimResponses = /HTTP\/1\.\d (1\d\d).*?(?:\r\n\r\n|$)/gsy;

/**
 * A receiver may send `100 Continue` unasked, and a client must pass over it (RFC 9110, section 15.2). undici drops
 * the connection instead, so every delivery would be handled and then retried. It does pass over a 102, which is what
 * this makes of each 100, in place. Takes bytes that arrive ahead of the final status.
 */
export function disguiseContinue(chunk: Buffer): void {
  if (chunk[statusOffset] !== digitOne) return;
  for (const { 1: status, index } of chunk.toString("latin1").matchAll(leadingInterimResponses)) {
    if (status === "100") chunk.write("102", index + statusOffset);
  }
}
