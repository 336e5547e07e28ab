import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Cluster, startCluster } from "../../../lib/cluster/cluster.ts";
import { Link } from "./link.ts";

// Backends behind a black hole linger, so there must be room for several sets of connections. Durability stays on.
const settings = { max_connections: 800 };

/** A PostgreSQL server of the run's own, which every client reaches through a link. */
export class Database {
  readonly #links: Link[] = [];
  #cluster: Cluster;
  #port: number | undefined;

  private constructor(
    private readonly dir: string,
    cluster: Cluster,
  ) {
    this.#cluster = cluster;
    this.#port = portOf(cluster);
  }

  static async create(dir: string): Promise<Database> {
    return new Database(dir, await startCluster({ dir, settings }));
  }

  get isUp(): boolean {
    return this.#port !== undefined;
  }

  async openLink(): Promise<{ link: Link; url: string }> {
    const link = await Link.open(() => this.#port);
    this.#links.push(link);
    return { link, url: Object.assign(new URL(this.#cluster.url), { port: link.port }).href };
  }

  /** What `pg_ctl stop -m immediate` does: no checkpoint, so the next start recovers from the log. */
  async crash(): Promise<void> {
    this.#port = undefined;
    process.kill(Number.parseInt(readFileSync(join(this.dir, "data", "postmaster.pid"), "utf8"), 10), "SIGQUIT");
    await this.#cluster.exited;
  }

  async start(): Promise<void> {
    this.#cluster = await startCluster({ dir: this.dir, settings });
    this.#port = portOf(this.#cluster);
  }

  async close(): Promise<void> {
    await Promise.all(this.#links.map((link) => link.close()));
    await this.#cluster.stop();
  }
}

function portOf(cluster: Cluster): number {
  return Number(new URL(cluster.url).port);
}
