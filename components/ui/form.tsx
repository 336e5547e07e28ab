"use client";

import { LoaderCircle } from "lucide-react";
import { unstable_rethrow } from "next/navigation";
import {
  createContext,
  type ReactNode,
  type SubmitEvent,
  type SyntheticEvent,
  use,
  useEffect,
  useRef,
  useState,
  useTransition,
} from "react";
import type { FieldError } from "@/lib/problem.ts";
import { Button, type ButtonProps } from "./button.tsx";
import { useHydrated, useRefresh } from "./hooks.ts";
import { Notice } from "./notice.tsx";
import { type ActionResult, type Refusal, unanswered } from "./result.ts";

const FormState = createContext({ errors: [] as FieldError[], isPending: false });

/** An error at `headers.0` belongs to the field `headers`. */
function belongsTo(name: string, { path }: FieldError): boolean {
  return path === name || path.startsWith(`${name}.`);
}

export function useFieldError(name: string): string | undefined {
  return use(FormState).errors.find((error) => belongsTo(name, error))?.message;
}

export interface FormProps<Data> {
  action(form: FormData): Promise<ActionResult<Data>>;
  onDone?(data: Data): void;
  children: ReactNode;
}

/** Submits by hand, because React clears a form after its `action`, and a refused form must keep what was typed. */
export function Form<Data>({ action, onDone, children }: FormProps<Data>) {
  const element = useRef<HTMLFormElement>(null);
  const [refusal, setRefusal] = useState<Refusal>();
  const [edited, setEdited] = useState<string[]>([]);
  const [isPending, startTransition] = useTransition();
  const refresh = useRefresh();

  useEffect(() => {
    const refused = refusal && element.current?.querySelector<HTMLElement>("[aria-invalid=true], [role=alert]");
    refused?.closest("details")?.setAttribute("open", "");
    refused?.scrollIntoView({ block: "center" });
    if (refusal) element.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [refusal]);

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (isPending) return;
    const form = event.currentTarget;
    const values = new FormData(form);
    startTransition(async () => {
      const result = await action(values).catch((error) => {
        unstable_rethrow(error);
        return unanswered;
      });
      setEdited([]);
      if (!result.ok) return setRefusal({ ...result, message: whatNoFieldShows(form, result) });
      setRefusal(undefined);
      refresh();
      onDone?.(result.data);
    });
  }

  function noteEdit({ target }: SyntheticEvent) {
    const name = (target as HTMLElement).closest<HTMLElement>("[data-field]")?.dataset.field;
    if (refusal && name && !edited.includes(name)) setEdited([...edited, name]);
  }

  const errors = refusal?.errors.filter((error) => !edited.some((name) => belongsTo(name, error))) ?? [];
  return (
    <form ref={element} method="post" noValidate onSubmit={submit} onChange={noteEdit} className="flex flex-col gap-4">
      {refusal?.message && <Notice tone="bad">{refusal.message}</Notice>}
      <FormState value={{ errors, isPending }}>{children}</FormState>
    </form>
  );
}

function whatNoFieldShows(form: HTMLFormElement, { message, errors }: Refusal): string {
  const names = [...form.querySelectorAll<HTMLElement>("[data-field]")].map(({ dataset }) => dataset.field ?? "");
  const allShown = errors.length > 0 && errors.every((error) => names.some((name) => belongsTo(name, error)));
  return allShown ? "" : message;
}

export function SubmitButton({ children, ...props }: ButtonProps) {
  const { isPending } = use(FormState);
  // While pending it is only marked as disabled, since a disabled button would drop the keyboard's focus.
  return (
    <Button type="submit" variant="primary" disabled={!useHydrated()} aria-disabled={isPending} {...props}>
      {isPending && <LoaderCircle className="animate-spin" />}
      {children}
    </Button>
  );
}
