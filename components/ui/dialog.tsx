"use client";

import { createContext, type ReactNode, use, useState } from "react";
import { Button, type ButtonProps } from "./button.tsx";

const ShowDialog = createContext<(dialog: ReactNode) => void>(() => {});

/** Dialogs live above the page, so one outlasts the row that opened it when its action removes that row. */
export function DialogHost({ children }: { children: ReactNode }) {
  const [dialog, show] = useState<ReactNode>(null);
  return (
    <ShowDialog value={show}>
      {children}
      {dialog}
    </ShowDialog>
  );
}

export function useDialog() {
  const show = use(ShowDialog);
  return { show, close: () => show(null) };
}

export function DialogButton({ dialog, ...props }: ButtonProps & { dialog: ReactNode }) {
  const { show } = useDialog();
  return <Button aria-haspopup="dialog" onClick={() => show(dialog)} {...props} />;
}
