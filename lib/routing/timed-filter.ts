import { compileFilter } from "../filters/compile.ts";
import { invalidField } from "../problem.ts";
import { Breaker } from "./breaker.ts";
import { isTimeout, withinMs } from "./watchdog.ts";

const limitMs = 1000;

/** A filter's time is bounded by its length times the data's. Below this it is a few dozen milliseconds at worst. */
const harmlessWork = 10_000_000;

/** The largest filter can take many seconds over the largest data, for which no other tenant may have to wait. */
export function compileTimedFilter(json: string): ReturnType<typeof compileFilter> {
  const matches = compileFilter(json);
  const breaker = new Breaker();
  const tooSlow = () => invalidField("filter", "Took too long over this event's data.");

  return (data, kind) => {
    if (json.length * data.text.length < harmlessWork) return matches(data, kind);
    if (breaker.isOpen) throw tooSlow();
    try {
      const isMatch = withinMs(limitMs, () => matches(data, kind));
      breaker.record({ timedOut: false });
      return isMatch;
    } catch (error) {
      if (!isTimeout(error)) throw error;
      breaker.record({ timedOut: true });
      throw tooSlow();
    }
  };
}
