"use client";

import { clsx } from "clsx";
import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./button.tsx";

const placements = {
  centre: "mx-auto mt-[12vh] mb-8 w-[calc(100%-2rem)] max-w-md animate-rise rounded-xl border bg-raised",
  palette: "mx-auto mt-[12vh] mb-8 w-[calc(100%-2rem)] max-w-xl animate-rise rounded-xl border bg-raised",
  right: "ml-auto min-h-full w-full max-w-2xl animate-slide bg-surface sm:border-l",
  left: "flex min-h-full w-72 animate-rise flex-col border-r bg-canvas",
};

interface ModalProps {
  placement: keyof typeof placements;
  onClose(): void;
  /** Holds a `Dialog.Title`, as `ModalHeader` does. */
  children: ReactNode;
}

/** A menu's item is gone by the time that its dialog closes, so the menu's button stands in for it. */
function focusedControl(): Element | null {
  const buttonId = document.activeElement?.closest("[role=menu]")?.getAttribute("aria-labelledby");
  return buttonId ? document.getElementById(buttonId) : document.activeElement;
}

/** A side panel is there to be read from the top, so no control in it takes the focus. */
function focusPanel(event: Event) {
  event.preventDefault();
  if (event.target instanceof HTMLElement) event.target.focus({ preventScroll: true });
}

/** Open while it is rendered. Its overlay scrolls in place of the page, so nothing inside needs to. */
export function Modal({ placement, onClose, children }: ModalProps) {
  const [opener] = useState(() => (typeof document === "undefined" ? null : focusedControl()));
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay data-overlay className="fixed inset-0 z-40 overflow-y-auto bg-scrim">
          <Dialog.Content
            aria-describedby={undefined}
            onOpenAutoFocus={placement === "right" ? focusPanel : undefined}
            // A stray click must not throw away what was typed, or a key that is shown only once.
            onInteractOutside={(event) => placement === "centre" && event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className={clsx("relative shadow-float outline-none", placements[placement])}
          >
            {children}
            {placement !== "palette" && (
              <Dialog.Close asChild>
                <Button variant="ghost" size="icon" aria-label="Close" className="absolute! top-3.5 right-3.5">
                  <X />
                </Button>
              </Dialog.Close>
            )}
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

export function ModalHeader({ title, description }: { title: ReactNode; description?: ReactNode }) {
  return (
    <div className="px-5 pt-4 pr-14">
      <Dialog.Title className="font-semibold text-[1rem]/6 tracking-tight">{title}</Dialog.Title>
      {description && <div className="mt-1 text-muted">{description}</div>}
    </div>
  );
}
