"use client";

import { createContext, type ReactNode, use, useState } from "react";
import { Button, type ButtonProps } from "./button.tsx";

const Dialogs = createContext({ show(_dialog: ReactNode) {}, close() {} });

/** Dialogs live above the page, so one outlasts the row that opened it when its action removes that row. */
export function DialogHost({ children }: { children: ReactNode }) {
  const [dialog, setDialog] = useState<ReactNode>(null);
  const [controls] = useState(() => ({
    // A keyboard shortcut can ask for one while another is open, whose content would be lost.
    show: (next: ReactNode) => setDialog((open) => open ?? next),
    close: () => setDialog(null),
  }));
  return (
    <Dialogs value={controls}>
      {children}
      {dialog}
    </Dialogs>
  );
}

export function useDialog() {
  return use(Dialogs);
}

export function DialogButton({ dialog, ...props }: ButtonProps & { dialog: ReactNode }) {
  const { show } = useDialog();
  return <Button aria-haspopup="dialog" onClick={() => show(dialog)} {...props} />;
}
