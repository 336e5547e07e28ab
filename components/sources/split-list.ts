/** The items of a list that was typed with commas. */
export function splitList(typed: FormDataEntryValue | null): string[] {
  return String(typed ?? "")
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}
