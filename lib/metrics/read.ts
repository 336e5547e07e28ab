import { z } from "zod";
import { operation } from "../operation.ts";
import { addSamples, render } from "./exposition.ts";
import { gaugesOf, readState } from "./state.ts";
import { readTotals } from "./totals.ts";

export const getMetrics = operation({
  name: "metrics.get",
  summary: "Read the whole instance's metrics, in Prometheus's text format",
  permission: "webhooks.view",
  instanceOnly: true,
  input: z.strictObject({}),
  output: z.string(),
  async run({ db }) {
    const [totals, state] = await Promise.all([readTotals(db.sql), readState(db.sql)]);
    return render(addSamples(totals, gaugesOf(state)));
  },
});
