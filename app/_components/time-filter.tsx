"use client";

import { CalendarClock } from "lucide-react";
import { Popover } from "radix-ui";
import { type SubmitEvent, useState } from "react";
import { formatLocalInput } from "@/components/format.ts";
import { Button } from "@/components/ui/button.tsx";
import { Field, Input } from "@/components/ui/field.tsx";
import { floatingBox } from "@/components/ui/menu.tsx";
import { Time } from "@/components/ui/time.tsx";
import { FilterChip, useFilters } from "./filters.tsx";

const hoursBack = { "Last hour": 1, "Last 24 hours": 24, "Last 7 days": 168, "Last 30 days": 720 };

/** Times are typed in the browser's zone, and go into the URL as instants. */
export function TimeFilter() {
  const [{ since, until }, change] = useFilters("since", "until");
  const [isOpen, setOpen] = useState(false);

  function choose(from: Date, to?: Date) {
    change({ since: from.toJSON(), until: to?.toJSON() ?? null });
    setOpen(false);
  }

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    choose(new Date(String(form.get("since"))), new Date(String(form.get("until"))));
  }

  return (
    <>
      <Popover.Root open={isOpen} onOpenChange={setOpen}>
        <Popover.Trigger asChild>
          <Button className="grow basis-36 justify-start font-normal sm:grow-0 sm:basis-auto">
            <CalendarClock className="text-muted" /> {since || until ? "Time" : "Any time"}
          </Button>
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content
            aria-label="Time"
            align="start"
            sideOffset={4}
            collisionPadding={8}
            className={`${floatingBox} w-72`}
          >
            <div className="grid grid-cols-2 gap-2 border-b p-3">
              {Object.entries(hoursBack).map(([label, hours]) => (
                <Button key={label} size="sm" onClick={() => choose(new Date(Date.now() - hours * 3_600_000))}>
                  {label}
                </Button>
              ))}
            </div>
            <form onSubmit={submit} className="flex flex-col gap-3 p-3">
              <Field name="since" label="From">
                <Input type="datetime-local" defaultValue={formatLocalInput(new Date(since ?? ""))} />
              </Field>
              <Field name="until" label="Before">
                <Input type="datetime-local" defaultValue={formatLocalInput(new Date(until ?? ""))} />
              </Field>
              <Button type="submit" variant="primary">
                Apply
              </Button>
            </form>
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      <FilterChip name="since" label="From" show={showTime} />
      <FilterChip name="until" label="Before" show={showTime} />
    </>
  );
}

function showTime(value: string) {
  return Number.isNaN(Date.parse(value)) ? value : <Time exact value={value} />;
}
