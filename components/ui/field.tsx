"use client";

import { clsx } from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { useFieldError } from "./form.tsx";

type ControlProps = Pick<ComponentProps<"input">, "id" | "name" | "aria-invalid" | "aria-describedby">;

const Control = createContext<ControlProps>({});

interface FieldProps {
  /** The operation's name for it, which is how a refusal finds its field. */
  name: string;
  label: string;
  optional?: boolean;
  hint?: ReactNode;
  /** One `Input`, `Textarea` or `Select`. */
  children: ReactNode;
}

export function Field({ name, label, optional, hint, children }: FieldProps) {
  const id = useId();
  const error = useFieldError(name);
  const note = error ?? hint;
  const noteId = note ? `${id}-note` : undefined;
  return (
    <div data-field={name} className="flex min-w-0 flex-col gap-1.5">
      <div className="flex items-baseline justify-between">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-muted text-xs">Optional</span>}
      </div>
      <Control value={{ id, name, "aria-invalid": Boolean(error), "aria-describedby": noteId }}>{children}</Control>
      {note && (
        <p id={noteId} className={clsx("text-xs", error ? "text-bad" : "text-muted")}>
          {note}
        </p>
      )}
    </div>
  );
}

// Under 16 px, a phone zooms the page when a control takes focus.
const box =
  "w-full rounded-md border border-line-strong bg-surface px-2.5 shadow-control -outline-offset-1 placeholder:text-muted/75 disabled:bg-subtle disabled:text-muted aria-invalid:border-bad aria-invalid:outline-bad pointer-coarse:text-[1rem]";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input autoComplete="off" {...use(Control)} className={clsx(box, "h-8", className)} {...props} />;
}

/** Grows with its text. */
export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  const classes = clsx(box, "field-sizing-content min-h-20 py-1.5", className);
  return <textarea {...use(Control)} className={classes} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<"select">) {
  return (
    <span className={clsx("relative block", className)}>
      <select {...use(Control)} className={clsx(box, "h-8 appearance-none truncate pr-8")} {...props} />
      <ChevronDown className="pointer-events-none absolute top-2 right-2 text-muted" />
    </span>
  );
}

interface ChoiceProps extends ComponentProps<"input"> {
  /** Without one, as in a table, give an `aria-label`. */
  label?: ReactNode;
  hint?: ReactNode;
}

function Choice({ label, hint, ...props }: ChoiceProps) {
  return (
    <label className="relative z-1 flex cursor-pointer items-start gap-2.5">
      <input className="my-0.5 size-4 shrink-0 cursor-pointer" {...props} />
      {label && (
        <span>
          {label}
          {hint && <span className="block text-muted text-xs">{hint}</span>}
        </span>
      )}
    </label>
  );
}

export function Checkbox(props: ChoiceProps) {
  return <Choice type="checkbox" {...props} />;
}

interface RadioGroupProps {
  name: string;
  label: string;
  defaultValue: string;
  options: Record<string, { label: string; hint?: string }>;
  onChange?(value: string): void;
}

/** For a few options that each need a line of explanation. */
export function RadioGroup({ name, label, defaultValue, options, onChange }: RadioGroupProps) {
  return (
    <fieldset className="flex flex-col gap-2">
      <legend className="mb-1.5 font-medium">{label}</legend>
      {Object.entries(options).map(([value, option]) => (
        <Choice
          key={value}
          type="radio"
          name={name}
          value={value}
          defaultChecked={value === defaultValue}
          onChange={() => onChange?.(value)}
          {...option}
        />
      ))}
    </fieldset>
  );
}
