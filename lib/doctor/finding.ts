export interface Finding {
  check: string;
  verdict: "ok" | "warn" | "fail";
  detail: string;
  remedy?: string;
}

export function fine(check: string, detail: string): Finding {
  return { check, verdict: "ok", detail };
}

/** Hookwell works, and someone should look. */
export function warning(check: string, detail: string, remedy: string): Finding {
  return { check, verdict: "warn", detail, remedy };
}

export function failure(check: string, detail: string, remedy: string): Finding {
  return { check, verdict: "fail", detail, remedy };
}
