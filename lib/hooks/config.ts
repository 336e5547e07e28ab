/**
 * A number that a JavaScript number would change, such as `9007199254740993` or `1.10`. Left in the data, it is sent
 * with the same digits. `String(n)` gives them, and `Number(n)` rounds.
 */
export interface ExactNumber {
  readonly text: string;
  valueOf(): number;
}

export interface HookEvent<Data = unknown> {
  id: string;
  type: string;
  tenantId: string;
  endpointId: string;
  /** After the subscription's own shaping. A number is a `number` if that keeps its digits, else an `ExactNumber`. */
  data: Data;
}

export interface Config<Events = Record<string, unknown>> {
  /** By event type: returns the `data` to send to one endpoint. */
  hooks?: { [Type in keyof Events]?: (event: HookEvent<Events[Type]>) => unknown };
}

/**
 * Types the default export of `hookwell.config.ts`, which the worker loads.
 *
 * @example
 * export default defineConfig<{ "order.created": Order }>({
 *   hooks: { "order.created": ({ data }) => ({ ...data, card: data.card.slice(-4) }) },
 * });
 */
export function defineConfig<Events = Record<string, unknown>>(config: Config<Events>): Config<Events> {
  return config;
}
