import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { startReceiver } from "../harness/reception.ts";
import { type Measure, type Stage, until } from "../harness/stage.ts";
import { prepareBacklog, type StartSender } from "../senders/sender.ts";
import { deliveriesOf, type Workload } from "../traffic/workload.ts";

/** A drain of its own, untimed, since the sender reaches PostgreSQL through a proxy that counts. */
export function statements(startSender: StartSender, workload: Workload): Measure {
  return async (stage) => {
    const proxy = await startCountingProxy(stage);
    const receiver = await startReceiver(stage, workload);
    const sender = await startSender({ ...stage, databaseUrl: proxy.url }, receiver.address, [workload]);
    const commit = await prepareBacklog(stage, sender, workload);
    const before = proxy.count();
    await commit();
    await receiver.waitFor(deliveriesOf(workload));
    await until("the last outcomes to be recorded", sender.isSettled);
    return { "SQL statements/1,000 deliveries": (1000 * (proxy.count() - before)) / deliveriesOf(workload) };
  };
}

async function startCountingProxy(stage: Stage) {
  const url = new URL(stage.databaseUrl);
  const database = { host: url.hostname, port: Number(url.port || 5432), noDelay: true };
  let count = 0;
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect(database);
    client.on(
      "data",
      onStatements(() => count++),
    );
    client.on("error", () => upstream.destroy()).pipe(upstream);
    upstream.on("error", () => client.destroy()).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  stage.defer(() => server.close());
  url.port = String((server.address() as AddressInfo).port);
  url.searchParams.set("sslmode", "disable");
  return { url: url.href, count: () => count };
}

/** Reads a client's side of the protocol, where a statement is an Execute or a Query. `begin` and `commit` count. */
function onStatements(listener: () => void): (chunk: Buffer) => void {
  let unread: Buffer = Buffer.alloc(0);
  // Only the first message has no type before its length.
  let typeBytes = 0;
  return (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= typeBytes + 4) {
      const size = typeBytes + unread.readInt32BE(typeBytes);
      if (unread.length < size) return;
      if (["E", "Q"].includes(unread.toString("latin1", 0, typeBytes))) listener();
      unread = unread.subarray(size);
      typeBytes = 1;
    }
  };
}
