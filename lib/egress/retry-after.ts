const minSeconds = 1;
const maxSeconds = 3600;

/** Reads `Retry-After` as seconds or as an HTTP date (RFC 9110, section 10.2.3). Anything else is ignored. */
export function retryAfterSeconds(header: string | null, nowMs: number): number | null {
  const text = header?.trim() ?? "";
  const seconds = /^\d+(\.\d+)?$/.test(text) ? Number(text) : (parseHttpDate(text) - nowMs) / 1000;
  return Number.isNaN(seconds) ? null : Math.min(Math.max(Math.ceil(seconds), minSeconds), maxSeconds);
}

/** `Date.parse` alone finds a date in "-5", and reads the one HTTP form that names no zone as local time. */
function parseHttpDate(text: string): number {
  if (!/^(Mon|Tue|Wed|Thu|Fri|Sat|Sun).* \d\d:\d\d:\d\d /.test(text)) return Number.NaN;
  return Date.parse(/ \d{4}$/.test(text) ? `${text} GMT` : text);
}
