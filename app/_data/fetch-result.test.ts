import { expect, onTestFinished, test } from "vitest";
import { unanswered } from "../../components/ui/result.ts";
import { serveOnLoopback } from "../../e2e/support/loopback.ts";
import { fetchResult } from "./fetch-result.ts";

async function resultOf(respond) {
  const server = await serveOnLoopback((_, response) => void respond(response));
  onTestFinished(server.close);
  return fetchResult(server.url, {});
}

test("a refusal keeps its status, message and fields", async () => {
  const errors = [{ path: "url", message: "Required." }];
  const result = await resultOf((response) => response.writeHead(422).end(JSON.stringify({ detail: "No.", errors })));
  expect(result).toEqual({ ok: false, status: 422, message: "No.", errors });
});

test("a proxy's error page or a broken connection is put in plain words", async () => {
  expect(await resultOf((response) => response.writeHead(502).end("<h1>Bad Gateway</h1>"))).toBe(unanswered);
  expect(await resultOf((response) => response.destroy())).toBe(unanswered);
});
