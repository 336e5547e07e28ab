export type { Receipt } from "./events/new-event.ts";
export { rawJson } from "./library/raw-json.ts";
export type { Transaction } from "./library/transaction.ts";
export { createWebhooks, type PublishOptions, type Webhooks, type WebhooksOptions } from "./library/webhooks.ts";
export { isProblem, type Problem, type ProblemCode } from "./problem.ts";
