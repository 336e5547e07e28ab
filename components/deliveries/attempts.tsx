import { ChevronRight } from "lucide-react";
import type { Attempt } from "@/lib/attempts/attempt.ts";
import { formatDuration } from "../format.ts";
import { Badge, Status } from "../ui/badge.tsx";
import { Code, CodeBlock } from "../ui/code.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { Time } from "../ui/time.tsx";
import { nameFailure } from "./failure-name.ts";

/** Newest first, with the newest open. */
export function Attempts({ attempts }: { attempts: Attempt[] }) {
  if (attempts.length === 0) return <p className="text-muted">No request has been sent yet.</p>;
  return (
    <ol className="divide-y overflow-clip rounded-lg border">
      {attempts.map((attempt, index) => (
        <li key={attempt.number}>
          <details open={index === 0} className="group/attempt">
            <Summary attempt={attempt} />
            <Exchange attempt={attempt} />
          </details>
        </li>
      ))}
    </ol>
  );
}

function Summary({ attempt }: { attempt: Attempt }) {
  const { number, outcome, errorCode, httpStatus, durationMs, startedAt } = attempt;
  return (
    <summary className="flex cursor-pointer list-none flex-wrap items-center gap-x-2.5 gap-y-1 px-3 py-2 -outline-offset-2 hover:bg-subtle">
      <ChevronRight className="text-muted transition-transform group-open/attempt:rotate-90" />
      <span className="text-muted tabular-nums">#{number}</span>
      {outcome === "in_flight" ? <Badge tone="accent">Sending</Badge> : <Status of={outcome} />}
      <span className="font-medium">
        {errorCode ? nameFailure({ errorCode, httpStatus }) : httpStatus && `HTTP ${httpStatus}`}
      </span>
      <span className="ml-auto text-muted tabular-nums">
        {durationMs !== null && `${formatDuration(durationMs)} · `}
        <Time value={startedAt} />
      </span>
    </summary>
  );
}

function Exchange({ attempt }: { attempt: Attempt }) {
  const { explanation, startedAt, trigger, url, address, secretFingerprints, responseExcerpt } = attempt;
  return (
    <div className="flex flex-col gap-3 px-3 pt-1 pb-3">
      {explanation && <p>{explanation}</p>}
      {responseExcerpt && <CodeBlock label="Response body" text={responseExcerpt} />}
      <details className="group/headers">
        <summary className="flex w-fit cursor-pointer list-none items-center gap-1 rounded-xs font-medium text-link">
          <ChevronRight className="transition-transform group-open/headers:rotate-90" /> Headers and connection
        </summary>
        <div className="mt-3 flex flex-col gap-3">
          <DescriptionList
            items={{
              Started: <Time exact value={startedAt} />,
              Trigger: <span className="inline-block first-letter:uppercase">{trigger.replaceAll("_", " ")}</span>,
              URL: url && <Code>{url}</Code>,
              Address: address && <Code>{address}</Code>,
              "Signed with": secretFingerprints.length > 0 ? <Code>{secretFingerprints.join(", ")}</Code> : null,
            }}
          />
          <Headers label="Request headers" headers={attempt.requestHeaders} />
          <Headers label="Response headers" headers={attempt.responseHeaders} />
        </div>
      </details>
    </div>
  );
}

function Headers({ label, headers }: { label: string; headers: Attempt["requestHeaders"] }) {
  const entries = Object.entries(headers ?? {});
  if (entries.length === 0) return null;
  return (
    <CodeBlock label={label} text={entries.map((entry) => entry.join(": ")).join("\n")}>
      {entries.map(([name, value]) => (
        <span key={name} className="block">
          <span className="text-muted">{name}:</span> {value}
        </span>
      ))}
    </CodeBlock>
  );
}
