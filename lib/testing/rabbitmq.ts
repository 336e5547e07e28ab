import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { freePort } from "../cluster/free-port.ts";

/** Debian's comes first: the script that it puts on the path switches to the system's own account and folders. */
export function findRabbitmq(): string | undefined {
  const folders = ["/usr/lib/rabbitmq/bin", ...(process.env.PATH ?? "").split(delimiter)];
  return folders.map((folder) => join(folder, "rabbitmq-server")).find((path) => existsSync(path));
}

/** A broker in a temporary folder. It, its Erlang distribution and its own port mapper listen on loopback only. */
export async function createRabbitmq() {
  const dir = await mkdtemp(join(tmpdir(), "hookwell-rabbitmq-"));
  const [port, distributionPort, mapperPort] = await Promise.all([freePort(), freePort(), freePort()]);
  const password = `p@ss/${randomBytes(12).toString("hex")}`;
  const settings = [`listeners.tcp.1 = 127.0.0.1:${port}`, "default_user = hookwell", `default_pass = ${password}`];
  await writeFile(join(dir, "rabbitmq.conf"), `${settings.join("\n")}\n`);

  const env = {
    PATH: process.env.PATH,
    HOME: dir,
    LANG: "C.UTF-8",
    ERL_EPMD_ADDRESS: "127.0.0.1",
    ERL_EPMD_PORT: String(mapperPort),
    RABBITMQ_NODENAME: "hookwell@localhost",
    RABBITMQ_DIST_PORT: String(distributionPort),
    RABBITMQ_CONF_ENV_FILE: join(dir, "none.conf"),
    RABBITMQ_CONFIG_FILE: join(dir, "rabbitmq.conf"),
    RABBITMQ_ADVANCED_CONFIG_FILE: join(dir, "none.config"),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(dir, "plugins"),
    RABBITMQ_MNESIA_BASE: join(dir, "data"),
    RABBITMQ_LOG_BASE: join(dir, "log"),
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS:
      "+S 1 +sbwt none +sbwtdcpu none +sbwtdio none -kernel inet_dist_use_interface {127,0,0,1}",
  } as unknown as NodeJS.ProcessEnv;
  const run = (program: string) => spawn(program, { cwd: dir, env, stdio: ["ignore", "pipe", "inherit"] });

  // Started here, since the one that Erlang would start outlives it.
  const mapper = run("epmd");
  let server: ChildProcess | undefined;

  return {
    url: `amqp://hookwell:${encodeURIComponent(password)}@127.0.0.1:${port}`,
    password,
    async start(): Promise<void> {
      const started = run(findRabbitmq() ?? "rabbitmq-server");
      server = started;
      let output = "";
      await new Promise<void>((resolve, reject) => {
        started.on("error", reject).on("exit", () => reject(new Error(`RabbitMQ did not start: ${output}`)));
        started.stdout.on("data", (chunk) => {
          output += chunk;
          if (output.includes("completed with")) resolve();
        });
      });
    },
    stop: () => end(server),
    async remove(): Promise<void> {
      await end(server);
      await end(mapper);
      await rm(dir, { recursive: true });
    },
  };
}

async function end(child: ChildProcess | undefined): Promise<void> {
  if (child?.kill()) await once(child, "exit");
}
