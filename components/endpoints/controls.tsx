"use client";

import { FlaskConical, Pause, Play, RefreshCw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { ActionMenu, MenuItem } from "../ui/menu.tsx";
import type { EndpointActions, Privileges } from "./actions.ts";
import { DeleteDialog, PauseDialog, ResumeDialog, TestDialog } from "./dialogs.tsx";
import { RotateDialog } from "./secret-dialogs.tsx";
import { nameOf } from "./wording.ts";

interface ControlsProps {
  endpoint: Endpoint;
  waiting: number;
  actions: EndpointActions;
  privileges: Privileges;
  deliveryHref(id: string): string;
  /** Limits a test to one of these types' examples. */
  exampleTypes?: string[];
  /** Further `MenuItem`s. */
  children?: ReactNode;
}

/** For the header of an endpoint's page. */
export function EndpointControls(props: ControlsProps) {
  const { endpoint, waiting, actions, privileges, deliveryHref, exampleTypes, children } = props;
  const { test, pause, resume, rotate, remove } = actions;
  const name = nameOf(endpoint);
  const isActive = endpoint.status === "active";
  return (
    <>
      {test && (
        <DialogButton dialog={<TestDialog {...{ name, test, deliveryHref, exampleTypes }} />}>
          <FlaskConical /> Send test event
        </DialogButton>
      )}
      {(pause || resume || rotate || remove || children) && (
        <ActionMenu label={`Actions for ${name}`}>
          {isActive && pause && (
            <MenuItem dialog={<PauseDialog name={name} pause={pause} />}>
              <Pause /> Pause
            </MenuItem>
          )}
          {!isActive && resume && (
            <MenuItem dialog={<ResumeDialog name={name} waiting={waiting} resume={resume} />}>
              <Play /> Resume
            </MenuItem>
          )}
          {children}
          {rotate && (
            <MenuItem dialog={<RotateDialog rotate={rotate} privileges={privileges} />}>
              <RefreshCw /> Rotate signing secret
            </MenuItem>
          )}
          {remove && (
            <MenuItem destructive dialog={<DeleteDialog name={name} waiting={waiting} remove={remove} />}>
              <Trash2 /> Delete
            </MenuItem>
          )}
        </ActionMenu>
      )}
    </>
  );
}
