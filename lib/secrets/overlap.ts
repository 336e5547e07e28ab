import { z } from "zod";

const day = 86_400;

/** How long a rotation leaves an endpoint's or an inbound source's old secret in use. */
export const overlapSecondsSchema = z
  .int()
  .min(0)
  .max(30 * day)
  .default(day);
