import type { NextRequest } from "next/server";
import { queries } from "@/app/_data/queries.ts";
import { act } from "@/app/_server/call.ts";
import type { Operation } from "@/lib/operation.ts";

const operations = new Map<string, Operation>(Object.entries(queries));

export async function GET(request: NextRequest, { params }: { params: Promise<{ query: string }> }) {
  const operation = operations.get((await params).query);
  if (!operation) return reply(404, { detail: "No such query." });

  const input = await new Response(request.nextUrl.searchParams.get("input") ?? "{}").json().catch(() => null);
  const result = await act(operation, input);
  return result.ok ? reply(200, result.data) : reply(result.status, { detail: result.message });
}

function reply(status: number, body: unknown): Response {
  return Response.json(body, { status, headers: { "cache-control": "no-store" } });
}
