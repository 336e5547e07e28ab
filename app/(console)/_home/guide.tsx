import { clsx } from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { useUser } from "@/app/_components/user.tsx";
import { paths } from "@/app/paths.ts";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { CodeBlock } from "@/components/ui/code.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { can } from "@/lib/access/principal.ts";

interface GuideProps {
  tenantId: string | undefined;
  hasEndpoint: boolean;
  publicUrl: string;
}

/** A tenant's id can hold no quote, so it is safe inside both snippets. */
function snippets(publicUrl: string, tenant = "default") {
  return {
    sql: `select webhooks.emit('order.created', '{"id": 42}', tenant => '${tenant}');`,
    curl: [
      `curl '${publicUrl}/api/v1/tenants/${encodeURIComponent(tenant)}/events'`,
      `-H "Authorization: Bearer $API_KEY"`,
      `-d '{"type": "order.created", "data": {"id": 42}}'`,
    ].join(" \\\n  "),
  };
}

export function Guide({ tenantId, hasEndpoint, publicUrl }: GuideProps) {
  const mayManage = can(useUser(), "webhooks.manage");
  const { sql, curl } = snippets(publicUrl, tenantId);
  return (
    <>
      <PageHeader title="Send your first webhook" description="Nothing has been sent yet. It takes three steps." />
      <Card flush className="max-w-3xl">
        <ol className="divide-y">
          <Step number={1} title="Add an endpoint" isDone={hasEndpoint}>
            <p className="text-muted">
              A URL that receives events, with the types it wants and its own signing secret.
            </p>
            {mayManage && !hasEndpoint && (
              <ButtonLink variant="primary" className="w-fit" href={paths.newEndpoint(tenantId)}>
                Add endpoint
              </ButtonLink>
            )}
          </Step>
          <Step number={2} title="Publish an event">
            <p className="text-muted">From SQL, it commits or rolls back with the write that caused it.</p>
            <CodeBlock label="SQL" text={sql} />
            <CodeBlock label="REST" text={curl} />
            {mayManage && (
              <ButtonLink
                variant={hasEndpoint ? "primary" : "secondary"}
                className="w-fit"
                href={paths.newEvent(tenantId)}
              >
                Publish from the console
              </ButtonLink>
            )}
          </Step>
          <Step number={3} title="Watch it arrive">
            <p className="text-muted">With the first delivery, this page turns into your dashboard.</p>
          </Step>
        </ol>
      </Card>
    </>
  );
}

interface StepProps {
  number: number;
  title: string;
  isDone?: boolean;
  children: ReactNode;
}

function Step({ number, title, isDone, children }: StepProps) {
  return (
    <li className="flex gap-3 p-4 sm:gap-4 sm:p-5">
      <span
        className={clsx(
          "grid size-6 shrink-0 place-items-center rounded-full font-medium text-xs",
          isDone ? "bg-good/10 text-good" : "border border-line-strong text-muted",
        )}
      >
        {isDone ? <Check role="img" aria-label="Done" className="size-3.5" /> : number}
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-3">
        <h2 className="-mb-2.5 font-semibold text-base/6">{title}</h2>
        {children}
      </div>
    </li>
  );
}
