import type { z } from "zod";
import { allRoutes } from "../api/routes/all.ts";
import type { Operation } from "../operation.ts";
import * as operations from "./operations.ts";

type Operations = typeof operations;

type InputOf<Name extends keyof Operations> = z.input<Operations[Name]["input"]>;

type OutputOf<Name extends keyof Operations> = Name extends operations.WithoutReply
  ? undefined
  : z.output<Operations[Name]["output"]>;

/** The input may be left out when none of its fields is required. */
type Method<Input, Output> =
  Record<never, never> extends Input ? (input?: Input) => Promise<Output> : (input: Input) => Promise<Output>;

/** A method for every operation that the REST API offers. It takes a route's path, query and body as one object. */
export type Methods = {
  [Name in keyof Operations]: Method<InputOf<Name>, OutputOf<Name>>;
};

export type Input = Record<string, unknown>;

/** The library and the HTTP client differ only in how they call an operation. */
export function createMethods(call: (operation: Operation, input: Input) => Promise<unknown>): Methods {
  const methods = Object.entries<Operation>(operations).map(([name, operation]) => [
    name,
    async (input: Input = {}) => {
      const output = await call(operation, input);
      return answersNothing(operation) ? undefined : output;
    },
  ]);
  return Object.fromEntries(methods);
}

export function answersNothing(operation: Operation): boolean {
  return allRoutes.some((route) => route.operation === operation && route.status === 204);
}
