"use client";

import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { Button } from "./button.tsx";

function useCopy(text: string) {
  const [isCopied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast.error("The browser refused to copy. It allows that only over HTTPS or on localhost.");
    }
  }
  const feedback = (
    <>
      {isCopied ? <Check className="size-3.5 text-good" /> : <Copy className="size-3.5" />}
      <span aria-live="polite" className="sr-only">
        {isCopied && "Copied"}
      </span>
    </>
  );
  return { copy, feedback };
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const { copy, feedback } = useCopy(text);
  return (
    <Button variant="ghost" size="icon" aria-label={label} onClick={copy}>
      {feedback}
    </Button>
  );
}

/** `short` is for tables. It keeps the end of the id, since ids made together begin alike. */
export function Id({ value, short }: { value: string; short?: boolean }) {
  const { copy, feedback } = useCopy(value);
  return (
    <button
      type="button"
      title={`Copy ${value}`}
      onClick={copy}
      className="group relative inline-flex items-center gap-1.5 rounded-xs text-left font-mono text-muted text-xs/5 hover:text-ink"
    >
      {short ? value.replace(/_[0-9a-f]{24}/, "_…") : value}
      <span className="opacity-0 pointer-coarse:opacity-100 group-hover:opacity-100 group-focus-visible:opacity-100">
        {feedback}
      </span>
    </button>
  );
}
