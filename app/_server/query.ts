export interface PageProps<Params = object> {
  params: Promise<Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** A page's query, with the first value of a repeated name, and without empty values. */
export async function queryOf({ searchParams }: PageProps): Promise<Record<string, string | undefined>> {
  const entries = Object.entries(await searchParams);
  return Object.fromEntries(entries.map(([name, value]) => [name, [value].flat()[0] || undefined]));
}
