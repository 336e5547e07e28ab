"use client";

import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Button } from "./button.tsx";
import { useDialog } from "./dialog.tsx";
import { Form, type FormProps, SubmitButton } from "./form.tsx";
import { Modal, ModalHeader } from "./modal.tsx";

interface ActionDialogProps<Data> {
  title: string;
  /** The review: what will happen, and to how many. */
  description?: ReactNode;
  /** Fields that the action needs. */
  children?: ReactNode;
  /** Names the action, as in "Remove user"; never "OK". */
  confirm: string;
  destructive?: boolean;
  /** While the review is incomplete, or when there is nothing to act on. */
  disabled?: boolean;
  action: FormProps<Data>["action"];
  /** The result step. For a plain edit give a string instead: the dialog closes, and that is shown as a toast. */
  result: string | ((data: Data) => ReactNode);
}

/** Review, then result. Show it with `DialogButton`, or with a `MenuItem`'s `dialog`. */
export function ActionDialog<Data>(props: ActionDialogProps<Data>) {
  const { title, description, children, confirm, destructive, action, result } = props;
  const { close } = useDialog();
  const [resultStep, setResultStep] = useState<ReactNode>();

  function finish(data: Data) {
    if (typeof result !== "string") return setResultStep(result(data));
    toast.success(result);
    close();
  }

  return (
    <Modal placement="centre" onClose={close}>
      <ModalHeader title={title} description={!resultStep && description} />
      <div className="flex flex-col gap-4 p-5 pt-4">
        {resultStep ? (
          <>
            {resultStep}
            <Buttons>
              <Button variant="primary" autoFocus onClick={close}>
                Done
              </Button>
            </Buttons>
          </>
        ) : (
          <Form action={action} onDone={finish}>
            {children}
            <Buttons>
              <Button onClick={close}>{confirm.startsWith("Cancel") ? "Go back" : "Cancel"}</Button>
              <SubmitButton variant={destructive ? "danger" : "primary"} disabled={props.disabled}>
                {confirm}
              </SubmitButton>
            </Buttons>
          </Form>
        )}
      </div>
    </Modal>
  );
}

function Buttons({ children }: { children: ReactNode }) {
  return <div className="mt-1 flex flex-wrap justify-end gap-2">{children}</div>;
}
