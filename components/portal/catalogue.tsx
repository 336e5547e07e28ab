import type { CatalogueEntry } from "../subscriptions/type-picker.tsx";
import { Badge } from "../ui/badge.tsx";
import { Code } from "../ui/code.tsx";
import { Disclosure } from "../ui/disclosure.tsx";

export function Catalogue({ entries }: { entries: CatalogueEntry[] }) {
  return (
    <ul className="divide-y">
      {entries.map(({ name, description, deprecation, details }) => (
        <li key={name} className="flex flex-col gap-1 px-4 py-3">
          <h2 className="font-medium">
            <Code>{name}</Code> {deprecation && <Badge tone="warn">Deprecated</Badge>}
          </h2>
          <p className="text-muted empty:hidden">{[description, deprecation].filter(Boolean).join(" ")}</p>
          {details && <Disclosure summary="Example and schema">{details}</Disclosure>}
        </li>
      ))}
    </ul>
  );
}
