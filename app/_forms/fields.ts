/** A form's text fields, without those left empty. */
export function fieldsOf(form: FormData): Record<string, string | undefined> {
  return Object.fromEntries(
    [...form].map(([name, value]) => [name, (typeof value === "string" && value) || undefined]),
  );
}

/** Text that is no whole number stays text, for the operation to refuse. */
export function numberOf(text = ""): number | string {
  return /^\s*\d+\s*$/.test(text) ? Number(text) : text;
}
