import { concurrently } from "./harness/concurrently.ts";
import { answerParent, givenOptions } from "./harness/ipc.ts";
import type { ReceiverAddress } from "./harness/reception.ts";
import { createPoster, requestsAtOnce } from "./senders/post.ts";
import { eventAt } from "./traffic/events.ts";
import { deliveriesOf, targetsOf, type Workload } from "./traffic/workload.ts";

const { receiver, workload } = givenOptions<{ receiver: ReceiverAddress; workload: Workload }>();
const posts = targetsOf(workload, receiver.origin).map(createPoster(receiver));
const payloads = Array.from({ length: deliveriesOf(workload) }, (_, index) => eventAt(workload, index).data);

const methods = answerParent({
  /** The same signed requests, from memory, with nothing recorded. */
  sendAll: () =>
    concurrently(payloads, requestsAtOnce, async (data, index) =>
      posts[index % posts.length]?.({ eventId: `evt_${index}`, publishedAt: new Date(), data }),
    ),
});

export type CeilingMethods = typeof methods;
