/** The items of a list that was typed with commas. */
export function splitList(typed: FormDataEntryValue | null): string[] {
  return String(typed ?? "")
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** The items of a list that hold no space, so spaces and line ends part them as commas do. */
export function splitWords(typed = ""): string[] {
  return typed.split(/[\s,]+/).filter(Boolean);
}
