import { CodeBlock } from "@/components/ui/code.tsx";
import { formatJson } from "@/lib/json/format.ts";

/** Past this, colouring would make more elements than a page can take. */
const longestColoured = 50_000;

const token = /("(?:[^"\\]|\\.)*":?|[\w.+-]+)/;

function colourOf(part: string): string | undefined {
  if (part.endsWith('":')) return undefined;
  return part.startsWith('"') ? "text-good" : "text-link";
}

/** Takes JSON as text and never parses it, so digits, key order and escapes stay. The button copies the text as given. */
export function JsonBlock({ label, text }: { label: string; text: string }) {
  const formatted = formatJson(text);
  const parts = formatted.length > longestColoured ? [formatted] : formatted.split(token);
  return (
    <CodeBlock label={label} text={text}>
      {parts.map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
        <span key={index} className={index % 2 === 1 ? colourOf(part) : undefined}>
          {part}
        </span>
      ))}
    </CodeBlock>
  );
}
