import { isIP, type LookupFunction } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Channel, ChannelModel } from "amqplib";
import { parseBrokerUrl } from "../../lib/brokers/url.ts";
import { classifyAddress } from "../../lib/egress/address.ts";
import { addressesOf, systemResolver } from "../../lib/egress/resolver.ts";

const connectTimeoutMs = 10_000;
const closeTimeoutMs = 1000;

/** A broker that has gone silent is noticed after two of these. */
const heartbeatSeconds = 10;

export interface Broker {
  connection: ChannelModel;
  /** Aborts, with the cause, when the connection or a watched channel ends, or when the caller's signal does. */
  ended: AbortSignal;
  watch<Watched extends Channel>(channel: Watched): Watched;
  /** Runs `create` only if `check` finds nothing, so that whatever exists keeps the settings its owner gave it. */
  ensure(check: (channel: Channel) => Promise<unknown>, create: (channel: Channel) => Promise<unknown>): Promise<void>;
}

/** Runs `work` on a connection of its own, and closes that as soon as `signal` aborts or the work ends. */
export async function withBroker(url: string, signal: AbortSignal, work: (broker: Broker) => Promise<void>) {
  const socket = new AbortController();
  const ending = new AbortController();
  const end = (reason?: unknown) => ending.abort(reason ?? new Error("The broker closed the connection."));
  const stop = () => end(signal.reason);
  const ended = new Promise<never>((_, reject) => {
    ending.signal.addEventListener("abort", () => reject(ending.signal.reason));
  });
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();

  let connection: ChannelModel | undefined;
  try {
    connection = await Promise.race([connect(url, socket.signal), ended]);
    connection.on("error", end).on("close", end);
    await Promise.race([work(brokerOn(connection, ending.signal, end)), ended]);
  } finally {
    signal.removeEventListener("abort", stop);
    end();
    // A broker that is blocked or out of reach never answers the goodbye.
    await Promise.race([connection?.close().catch(() => {}), sleep(closeTimeoutMs, undefined, { ref: false })]);
    socket.abort();
  }
}

function brokerOn(connection: ChannelModel, ended: AbortSignal, end: (reason: unknown) => void): Broker {
  const watch: Broker["watch"] = (channel) => channel.on("error", end);
  return {
    connection,
    ended,
    watch,
    async ensure(check, create) {
      // A check that fails closes its channel.
      const probe = (await connection.createChannel()).on("error", () => {});
      try {
        await check(probe);
        await probe.close();
      } catch (error) {
        if ((error as { code?: number }).code !== 404) throw error;
        const channel = watch(await connection.createChannel());
        await create(channel);
        await channel.close();
      }
    },
  };
}

async function connect(url: string, signal: AbortSignal): Promise<ChannelModel> {
  const client = await import("amqplib").catch(() => {
    throw new Error("The worker lacks the RabbitMQ client. Run: npm install amqplib");
  });
  const target = parseBrokerUrl(url);
  const addresses = await allowedAddresses(target.hostname);
  const lookup: LookupFunction = (_name, _options, answer) => process.nextTick(answer, null, addresses);
  const socketOptions = { signal, lookup, autoSelectFamily: true, noDelay: true, timeout: connectTimeoutMs };
  signal.throwIfAborted();
  return client.connect({ ...target, heartbeat: heartbeatSeconds }, socketOptions);
}

/** An instance admin chose this host, which stands for an allowlist. Some addresses no allowlist opens. */
export async function allowedAddresses(host: string, resolver = systemResolver) {
  const addresses = await addressesOf(host, resolver);
  for (const verdict of addresses.map(classifyAddress)) {
    if (verdict.kind === "forbidden") throw new Error(`The host has ${verdict.reason}, which can never be allowed.`);
  }
  return addresses.map((address) => ({ address, family: isIP(address) }));
}
