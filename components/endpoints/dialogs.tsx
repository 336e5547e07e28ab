"use client";

import { useState } from "react";
import { countOf, formatDuration } from "../format.ts";
import { ActionDialog } from "../ui/action-dialog.tsx";
import { CodeBlock } from "../ui/code.tsx";
import { useDialog } from "../ui/dialog.tsx";
import { Field, Input, RadioGroup, Select, Textarea } from "../ui/field.tsx";
import { TextLink } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import type { EndpointActions, TestResult } from "./actions.ts";

type Props<Action extends keyof EndpointActions> = { name: string } & Required<Pick<EndpointActions, Action>>;

interface TestDialogProps extends Props<"test"> {
  deliveryHref(id: string): string;
  /** Limits the test to one of these types' examples. */
  exampleTypes?: string[];
}

export function TestDialog({ name, test, deliveryHref, exampleTypes }: TestDialogProps) {
  const [data, setData] = useState("");
  return (
    <ActionDialog
      title="Send test event"
      description={`One signed event goes to ${name} now, whatever its health and subscriptions.`}
      confirm="Send test event"
      action={(form) => test(String(form.get("type")), data)}
      result={(result) => <TestOutcome result={result} href={deliveryHref(result.deliveryId)} />}
    >
      {exampleTypes ? (
        <Field name="type" label="Event type" hint="The test carries this type's example.">
          <Select>
            {[...new Set(["webhooks.test", ...exampleTypes])].map((type) => (
              <option key={type}>{type}</option>
            ))}
          </Select>
        </Field>
      ) : (
        <>
          <Field name="type" label="Event type">
            <Input defaultValue="webhooks.test" spellCheck={false} className="font-mono" />
          </Field>
          <Field name="data" label="Data" optional hint="JSON, sent exactly as it is written.">
            <Textarea
              value={data}
              onChange={({ target }) => setData(target.value)}
              spellCheck={false}
              className="font-mono"
            />
          </Field>
        </>
      )}
    </ActionDialog>
  );
}

const outcomes = {
  succeeded: { tone: "good", title: "Delivered." },
  failed: { tone: "bad", title: "The test failed." },
  waiting: { tone: "warn", title: "Not sent yet." },
} as const;

function TestOutcome({ result: { outcome, message, attempt }, href }: { result: TestResult; href: string }) {
  return (
    <>
      <Notice {...outcomes[outcome]}>
        {message} {attempt?.durationMs != null && `It took ${formatDuration(attempt.durationMs)}.`}
      </Notice>
      {attempt?.responseExcerpt && <CodeBlock label="Response body" text={attempt.responseExcerpt} />}
      <ClosingLink href={href} />
    </>
  );
}

function ClosingLink({ href }: { href: string }) {
  return (
    <TextLink href={href} onClick={useDialog().close} className="w-fit">
      See the whole request
    </TextLink>
  );
}

export function PauseDialog({ name, pause }: Props<"pause">) {
  return (
    <ActionDialog
      title="Pause endpoint"
      description={`Nothing is sent to ${name} until it is resumed. Its deliveries wait, and use up no retries.`}
      confirm="Pause"
      action={() => pause()}
      result={() => <Notice tone="good">{name} is paused.</Notice>}
    />
  );
}

const backlogChoices = {
  send: { label: "Send the backlog", hint: "Starting slowly, and faster as the receiver keeps up." },
  cancel: { label: "Cancel the backlog", hint: "It stays in the history, and can be replayed." },
};

export function ResumeDialog({ name, waiting, resume }: Props<"resume"> & { waiting: number }) {
  return (
    <ActionDialog
      title="Resume endpoint"
      description={`${name} will get events again.`}
      confirm="Resume"
      action={resume}
      result={() => <Notice tone="good">{name} is active.</Notice>}
    >
      {waiting > 0 && (
        <RadioGroup
          name="backlog"
          label={`${countOf(waiting, "delivery is", "deliveries are")} waiting`}
          options={backlogChoices}
          defaultValue="send"
        />
      )}
    </ActionDialog>
  );
}

export function DeleteDialog({ name, waiting, remove }: Props<"remove"> & { waiting: number }) {
  return (
    <ActionDialog
      title="Delete endpoint"
      description={`${name} is deleted for good, with its subscriptions and secrets. Its history stays.`}
      confirm="Delete endpoint"
      destructive
      action={() => remove()}
      result={() => <Notice tone="good">{name} was deleted.</Notice>}
    >
      {waiting > 0 && (
        <Notice tone="warn">{countOf(waiting, "waiting delivery", "waiting deliveries")} will be cancelled.</Notice>
      )}
    </ActionDialog>
  );
}
