"use client";

import type { ReactNode } from "react";
import { Modal, ModalHeader } from "./modal.tsx";

interface SidePanelProps {
  title: ReactNode;
  description?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** One record's details, with its list still in view. Open while it is rendered. */
export function SidePanel({ title, description, onClose, children }: SidePanelProps) {
  return (
    <Modal placement="right" onClose={onClose}>
      <ModalHeader title={title} description={description} />
      <div className="mt-4 flex flex-col gap-5 border-t p-5">{children}</div>
    </Modal>
  );
}
