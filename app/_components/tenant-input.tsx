"use client";

import { useId, useState } from "react";
import { Input } from "@/components/ui/field.tsx";
import { useDebounced } from "@/components/ui/hooks.ts";
import { useOperation } from "../_data/use-operation.ts";

/** A tenant's id, with suggestions as it is typed: there can be too many tenants for a select. */
export function TenantInput({ defaultValue = "", onChange }: { defaultValue?: string; onChange?(text: string): void }) {
  const listId = useId();
  const [text, setText] = useState(defaultValue);
  const { data: page } = useOperation("tenants", { search: useDebounced(text).slice(0, 200), limit: 20 });
  return (
    <>
      <Input
        list={listId}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          onChange?.(target.value);
        }}
        spellCheck={false}
      />
      <datalist id={listId}>
        {page?.data.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </datalist>
    </>
  );
}
