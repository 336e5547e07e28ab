import type { RequestListener } from "node:http";
import { startWorker } from "../../worker/worker.ts";
import { keepHeapSmall } from "../heap.ts";
import { serve } from "../http.ts";
import { serveUntilStopped } from "../lifetime.ts";
import { withRuntime } from "../with-runtime.ts";

export async function run(): Promise<void> {
  keepHeapSmall();
  await withRuntime(async (runtime) => {
    const { host, workerPort: port } = runtime.settings;
    const worker = await startWorker(runtime);
    try {
      const health = healthCheck(() => worker.isHealthy());
      if (port) await serve(health, { host, port }, "WEBHOOKS_WORKER_PORT");
      await serveUntilStopped(runtime.log, "worker");
    } finally {
      await worker.stop();
    }
  });
}

function healthCheck(isHealthy: () => boolean): RequestListener {
  return (request, response) => {
    const answer = (code: number, status: string) =>
      response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify({ status }));
    if (request.url?.split("?")[0] !== "/health") return answer(404, "not_found");
    return isHealthy() ? answer(200, "ok") : answer(503, "unhealthy");
  };
}
