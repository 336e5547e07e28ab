"use client";

import { clsx } from "clsx";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { FilterBuilder } from "../filters/builder.tsx";
import type { Operators } from "../filters/criterion.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Field, RadioGroup, Textarea } from "../ui/field.tsx";
import { Form, SubmitButton } from "../ui/form.tsx";
import type { ActionResult } from "../ui/result.ts";
import { changesOf, type Draft, details, draftOf, type Settings, type SubscriptionView } from "./draft.ts";
import { Preview, type Previewer } from "./preview.tsx";
import { type CatalogueEntry, EventTypePicker } from "./type-picker.tsx";

interface SubscriptionFormProps {
  /** Left out for a new one. */
  subscription?: SubscriptionView;
  catalogue: CatalogueEntry[];
  operators: Operators;
  previewer?: Previewer;
  showsLockKeys?: boolean;
  /** Left out, the form is read-only. */
  save?(changes: Settings): Promise<ActionResult<unknown>>;
  /** Where saving and cancelling lead. */
  backHref: string;
  /** Ahead of the settings: the choice of an endpoint. */
  children?: ReactNode;
}

export function SubscriptionForm(props: SubscriptionFormProps) {
  const { subscription, catalogue, operators, previewer, showsLockKeys, save, backHref, children } = props;
  const router = useRouter();
  const [original] = useState(() => draftOf(subscription));
  const [draft, setDraft] = useState(original);
  const change = (changes: Partial<Draft>) => setDraft((current) => ({ ...current, ...changes }));
  const textOf = (name: "includeFields" | "excludeFields" | "lockKeys", placeholder: string) => (
    <Textarea
      value={draft[name]}
      onChange={({ target }) => change({ [name]: target.value })}
      placeholder={placeholder}
      spellCheck={false}
      className="font-mono text-xs/5"
    />
  );

  function finish() {
    toast.success("Saved. It applies to events from now on.");
    router.push(backHref);
  }

  const settings = (
    <>
      {children}
      <EventTypePicker
        catalogue={catalogue}
        defaultValue={original.eventTypes}
        onChange={(eventTypes) => change({ eventTypes })}
      />
      <Card
        title="Filter"
        description='A field is a dotted path into the data. Numbers compare exactly; write "42" in quotes for text.'
      >
        <FilterBuilder
          path="filter"
          group={draft.filter}
          operators={operators}
          onChange={(filter) => change({ filter })}
        />
      </Card>
      <Card title="Body" description="What the endpoint gets of each event.">
        <div className="flex flex-col gap-4">
          <RadioGroup
            name="detail"
            label="Detail"
            options={details}
            defaultValue={original.detail}
            onChange={(detail) => change({ detail: detail as Draft["detail"] })}
          />
          <div className="grid gap-4 sm:grid-cols-2">
            <Field name="includeFields" label="Only these fields" optional hint="One dotted path to a line.">
              {textOf("includeFields", "items.price")}
            </Field>
            <Field name="excludeFields" label="Never these fields" optional hint="Removed even if listed as only.">
              {textOf("excludeFields", "customer.email")}
            </Field>
          </div>
          {showsLockKeys && (
            <Field
              name="lockKeys"
              label="Record-lock keys"
              optional
              hint="One column = value to a line. Of a table with record locks, only the rows that these open are sent."
            >
              {textOf("lockKeys", "region = emea")}
            </Field>
          )}
        </div>
      </Card>
    </>
  );

  return (
    <div className={clsx("grid items-start gap-4", previewer && "xl:grid-cols-[minmax(0,1fr)_26.5rem]")}>
      {save ? (
        <Form action={() => save(changesOf(draft, original))} onDone={finish}>
          {settings}
          <div className="flex justify-end gap-2">
            <ButtonLink href={backHref}>Cancel</ButtonLink>
            <SubmitButton>{subscription ? "Save" : "Create subscription"}</SubmitButton>
          </div>
        </Form>
      ) : (
        <fieldset disabled className="flex min-w-0 flex-col gap-4 [&_button]:hidden">
          {settings}
        </fieldset>
      )}
      {previewer && (
        <div className="xl:sticky xl:top-4">
          <Preview draft={draft} previewer={previewer} />
        </div>
      )}
    </div>
  );
}
