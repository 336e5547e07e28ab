import { Ban, RotateCcw, Send, Trash2 } from "lucide-react";

/** What each action is called and what it does, for one delivery and for many alike. */
export const wording = {
  "send-now": {
    label: "Send now",
    icon: Send,
    takes: "pending or retrying",
    will: "sent at once",
    done: "queued to be sent at once",
    effect: "This skips the wait for the next retry, and ignores the endpoint's health or pause.",
  },
  replay: {
    label: "Replay",
    icon: RotateCcw,
    takes: "finished",
    will: "sent again",
    done: "queued to be sent again",
    effect: "The body and webhook-id stay the same, and the retry schedule starts afresh.",
  },
  cancel: {
    label: "Cancel delivery",
    icon: Ban,
    takes: "pending or retrying",
    will: "cancelled",
    done: "cancelled",
    effect: "A request that is under way may still arrive. A cancelled delivery can be replayed.",
  },
  delete: {
    label: "Delete",
    icon: Trash2,
    takes: null,
    will: "deleted",
    done: "deleted",
    effect: "Attempts are deleted too, and what was not sent yet never will be. This cannot be undone.",
  },
};

export type DeliveryAction = keyof typeof wording;
