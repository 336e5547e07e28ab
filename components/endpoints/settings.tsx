"use client";

import { useId } from "react";
import { ActionDialog } from "../ui/action-dialog.tsx";
import { Card } from "../ui/card.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import type { EndpointActions } from "./actions.ts";
import type { FieldsProps } from "./fields.tsx";
import { type Section, type SectionName, sections } from "./sections.tsx";

type SettingsProps = FieldsProps & Pick<EndpointActions, "update">;

export function EndpointSettings(props: SettingsProps) {
  const shown = Object.entries<Section>(sections).filter(
    ([, { needsUrl, needsAdmin }]) => (!needsUrl || props.endpoint.url) && !(needsAdmin && props.privileges.isCustomer),
  );
  return (
    <Card flush className="divide-y">
      {shown.map(([name]) => (
        <Row key={name} section={name as SectionName} {...props} />
      ))}
    </Card>
  );
}

function Row({ section, endpoint, privileges, update }: SettingsProps & { section: SectionName }) {
  const titleId = useId();
  const { description, summarise, removes, needsAdmin }: Section = sections[section];
  const summary = summarise(endpoint);
  const verb = summary ? "Edit" : "Add";
  return (
    <section
      aria-labelledby={titleId}
      className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-8 gap-y-3 p-4 md:grid-cols-[14rem_minmax(0,1fr)_8rem]"
    >
      <div>
        <h2 id={titleId} className="font-semibold text-base">
          {section}
        </h2>
        <p className="mt-0.5 text-muted text-xs">{description}</p>
      </div>
      <div className="max-md:order-last max-md:col-span-2">
        {summary ? <DescriptionList items={summary} /> : <p className="text-muted">None</p>}
      </div>
      {update && (privileges.isAdmin || !needsAdmin) && (
        <div className="flex justify-end gap-1">
          {summary && removes && (
            <DialogButton
              size="sm"
              variant="ghost"
              aria-label={`Remove: ${section}`}
              dialog={
                <ActionDialog
                  title={`Remove: ${section}`}
                  description="Requests go without it from now on. What is stored is erased."
                  confirm="Remove"
                  destructive
                  action={update}
                  result="Removed."
                >
                  <input type="hidden" name="remove" value={removes} />
                </ActionDialog>
              }
            >
              Remove
            </DialogButton>
          )}
          <DialogButton
            size="sm"
            aria-label={`${verb}: ${section}`}
            dialog={<EditDialog {...{ section, endpoint, privileges, update }} />}
          >
            {verb}
          </DialogButton>
        </div>
      )}
    </section>
  );
}

export function EditDialog({ section, update, ...props }: Required<SettingsProps> & { section: SectionName }) {
  const { description, Fields }: Section = sections[section];
  return (
    <ActionDialog title={section} description={description} confirm="Save" action={update} result="Saved.">
      <Fields {...props} />
    </ActionDialog>
  );
}
