"use client";

import { Tabs } from "radix-ui";
import type { Snippet } from "@/lib/signing/snippets.ts";
import { Card } from "../ui/card.tsx";
import { Code, CodeBlock } from "../ui/code.tsx";

export function Verification({ snippets }: { snippets: Snippet[] }) {
  return (
    <Tabs.Root defaultValue={snippets[0]?.language}>
      <Card
        title="Verify requests"
        description="Verify the raw body first, deduplicate by webhook-id, and answer 2xx quickly."
        actions={
          <Tabs.List aria-label="Language" className="inline-flex rounded-md bg-hover p-0.5">
            {snippets.map(({ language }) => (
              <Tabs.Trigger
                key={language}
                value={language}
                className="rounded-[5px] px-2.5 py-1 font-medium text-muted hover:text-ink aria-selected:bg-surface aria-selected:text-ink aria-selected:shadow-control"
              >
                {language}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
        }
      >
        {snippets.map(({ language, install, code }) => (
          <Tabs.Content key={language} value={language} className="space-y-3 rounded-lg">
            <p className="text-muted">
              {install ? (
                <>
                  After <Code>{install}</Code>:
                </>
              ) : (
                "With no library:"
              )}
            </p>
            <CodeBlock label={`${language} code`} text={code} />
          </Tabs.Content>
        ))}
      </Card>
    </Tabs.Root>
  );
}
