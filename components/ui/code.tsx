import type { ReactNode } from "react";
import { CopyButton } from "./copy.tsx";

/** An event type, a header's name or a command within a sentence or a cell. */
export function Code({ children }: { children: ReactNode }) {
  return <code className="font-mono text-[0.923em]">{children}</code>;
}

/** For a `DescriptionList`, which shows null as having no value. */
export function codeList(texts: string[]): ReactNode {
  return texts.length > 0 ? <Code>{texts.join(", ")}</Code> : null;
}

interface CodeBlockProps {
  /** What it is, such as "Request body". */
  label: string;
  /** What the button copies. It is also what is shown, unless there are children. */
  text: string;
  children?: ReactNode;
}

export function CodeBlock({ label, text, children = text }: CodeBlockProps) {
  return (
    <figure className="min-w-0 rounded-lg border bg-subtle">
      <figcaption className="flex items-center justify-between border-b py-0.5 pr-1 pl-3 font-medium text-muted text-xs">
        {label}
        <CopyButton text={text} label={`Copy ${label.toLowerCase()}`} />
      </figcaption>
      <pre className="whitespace-pre-wrap p-3 font-mono text-xs/5">{children}</pre>
    </figure>
  );
}
