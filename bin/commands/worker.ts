import type { RequestListener } from "node:http";
import { metricsContentType } from "../../lib/metrics/exposition.ts";
import { startWorker, type Worker } from "../../worker/worker.ts";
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
      if (port) await serve(monitoring(worker), { host, port }, "WEBHOOKS_WORKER_PORT");
      await serveUntilStopped(runtime.log, "worker");
    } finally {
      await worker.stop();
    }
  });
}

function monitoring(worker: Worker): RequestListener {
  return async (request, response) => {
    const answer = (code: number, status: string) =>
      response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify({ status }));
    switch (request.url?.split("?")[0]) {
      case "/health":
        return worker.isHealthy() ? answer(200, "ok") : answer(503, "unhealthy");
      case "/metrics":
        return response.setHeader("content-type", metricsContentType).end(await worker.metrics());
      default:
        return answer(404, "not_found");
    }
  };
}
