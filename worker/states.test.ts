import fc from "fast-check";
import { expect, test } from "vitest";
import { pauseEndpoint, resumeEndpoint } from "../lib/endpoints/pause.ts";
import { cancel, replay, sendNow } from "../lib/queue/transitions.ts";
import { foldTallies } from "../lib/stats/fold.ts";
import { createTestInstance, eventually } from "../lib/testing/instance.ts";
import {
  addReceiver,
  applyTransition,
  emit,
  storedAttempts,
  storedDeliveries,
  untilIdle,
} from "../lib/testing/traffic.ts";
import { spawnWorker } from "../lib/testing/worker-process.ts";

const schedule = [60, 600];
const settings = { WEBHOOKS_LOG_LEVEL: "silent", WEBHOOKS_LEASE_SECONDS: "2", WEBHOOKS_UNHEALTHY_AFTER_FAILURES: "4" };

const replies = fc.oneof(
  fc.array(fc.constantFrom(204, 204, 204, 500, 429, "reset"), { minLength: 1, maxLength: 6 }),
  fc.constantFrom([204], [503], [503], [410]),
);

const command = fc.oneof(
  { weight: 6, arbitrary: fc.record({ publish: fc.integer({ min: 1, max: 12 }), key: fc.constantFrom("a", "b") }) },
  { weight: 4, arbitrary: fc.record({ replies }) },
  { weight: 5, arbitrary: fc.record({ wait: fc.constantFrom(6, 80, 800, 90_000) }) },
  { weight: 3, arbitrary: fc.record({ control: fc.constantFrom(pauseEndpoint, resumeEndpoint, resumeEndpoint) }) },
  { weight: 3, arbitrary: fc.record({ transition: fc.constantFrom(cancel, replay, sendNow), pick: fc.nat() }) },
);

/** Plays commands against the real engine in a process of its own, which is killed twice in mid-flight. */
async function play(ordering, commands) {
  const hookwell = await createTestInstance(settings);
  const history = { published: [], accepted: new Set(), cancelled: new Set(), replayed: new Set(), jumped: new Set() };
  let statuses = [204];
  const receiver = await addReceiver(hookwell, {
    ordering,
    maxConcurrency: 3,
    retrySchedule: schedule,
    respond({ id }, response) {
      const status = statuses[receiver.requests.length % statuses.length];
      if (status === 204) history.accepted.add(id);
      return status === "reset" ? void response.socket.destroy() : status;
    },
  });
  let worker = await spawnWorker(hookwell);

  for (const [index, step] of commands.entries()) {
    if (step.replies) statuses = step.replies;
    if (step.wait) await hookwell.advanceClock(step.wait);
    if (step.control) await hookwell.call(step.control, receiver.ref);
    if (step.publish) {
      const ids = await emit(hookwell.sql, { count: step.publish, key: step.key });
      history.published.push(...ids.map((id) => ({ id, key: ordering === "key" ? step.key : "" })));
    }
    const deliveries = step.transition ? await storedDeliveries(hookwell) : [];
    const chosen = deliveries[step.pick % deliveries.length];
    if (chosen && (await applyTransition(hookwell, step.transition, [chosen]))) {
      history[{ cancel: "cancelled", replay: "replayed", sendNow: "jumped" }[step.transition.name]].add(chosen.eventId);
    }
    if (index % 25 === 20) {
      await hookwell.call(resumeEndpoint, receiver.ref);
      await killDuringRequest(hookwell, receiver, worker, history);
      worker = await spawnWorker(hookwell);
    } else if (index % 3 !== 0) {
      await untilIdle(hookwell);
    }
  }

  statuses = [204];
  await untilIdle(hookwell);
  await hookwell.call(resumeEndpoint, receiver.ref);
  await untilIdle(hookwell);
  return { hookwell, receiver, ...history };
}

async function killDuringRequest(hookwell, receiver, worker, history) {
  const { respond } = receiver;
  const [id] = await hookwell.sql.begin(async (tx) => {
    receiver.respond = () => void worker.child.kill("SIGKILL");
    return emit(tx);
  });
  history.published.push({ id, key: null });
  // Whatever state the endpoint is in, Send Now makes a request.
  const isQueued = async () => (await storedDeliveries(hookwell)).filter(({ eventId }) => eventId === id);
  await eventually(async () => expect(worker.child.killed || (await isQueued()).length > 0).toBe(true));
  await applyTransition(hookwell, sendNow, await isQueued());
  await worker.exited;
  receiver.respond = respond;
}

test.each([
  { seed: 1, ordering: "none" },
  { seed: 2, ordering: "key" },
  { seed: 3, ordering: "endpoint" },
  { seed: 4, ordering: "none" },
])(
  "random outcomes, pauses and crashes lose nothing (seed $seed, ordering $ordering)",
  async ({ seed, ordering }) => {
    const run = await play(ordering, fc.sample(command, { seed, numRuns: 60 }));
    const { hookwell, receiver, published, accepted, cancelled, replayed, jumped } = run;
    const deliveries = await storedDeliveries(hookwell);
    const attempts = await storedAttempts(hookwell);

    expect(deliveries.map(({ eventId }) => eventId)).toEqual(published.map(({ id }) => id));
    expect(await hookwell.sql`select from webhooks.queue`).toHaveLength(0);
    expect(attempts.some(({ outcome }) => outcome === "interrupted")).toBe(true);

    for (const { id, eventId, status } of deliveries) {
      const own = attempts.filter(({ deliveryId }) => deliveryId === id);
      const sent = receiver.requests.filter((request) => request.id === eventId);
      const sentNumbers = sent.map(({ headers }) => Number(headers["webhook-attempt"]));
      expect(own.map(({ number }) => number)).toEqual(expect.arrayContaining(sentNumbers));
      expect(new Set(sentNumbers).size).toBe(sent.length);
      expect(own.filter(({ outcome }) => outcome === "succeeded").length > 1 && !replayed.has(eventId)).toBe(false);

      const scheduledFailures = own.filter(({ trigger, outcome }) => trigger === "schedule" && outcome === "failed");
      const reasons = {
        delivered: accepted.has(eventId),
        cancelled: cancelled.has(eventId),
        dead_letter: scheduledFailures.length > schedule.length || own.at(-1)?.errorCode === "rate_limited",
      };
      expect(reasons[status], `${status} ${id}`).toBe(true);
    }

    const inTurn = published.filter(({ id, key }) => key !== null && !jumped.has(id) && !replayed.has(id));
    for (const key of ordering === "none" ? [] : ["a", "b", ""]) {
      const ids = inTurn.filter((event) => event.key === key && !cancelled.has(event.id)).map(({ id }) => id);
      const arrivals = receiver.requests.map(({ id }) => id).filter((id) => ids.includes(id));
      expect(arrivals).toEqual(arrivals.toSorted());
    }

    await eventually(async () => {
      await foldTallies(hookwell.db);
      const rollups =
        await hookwell.sql`select counters from webhooks.rollup where scope = 'instance' and resolution = 'hour'`;
      for (const outcome of ["succeeded", "failed", "interrupted"]) {
        expect(rollups.reduce((sum, { counters }) => sum + (counters[outcome] ?? 0), 0)).toBe(
          attempts.filter((attempt) => attempt.outcome === outcome).length,
        );
      }
    });
  },
  180_000,
);
