import { stringify } from "csv-stringify/sync";
import type { NextRequest } from "next/server";
import { filterOf } from "@/app/_data/delivery-filter.ts";
import { act, currentUser } from "@/app/_server/call.ts";
import { type Delivery, listDeliveries } from "@/lib/deliveries/read.ts";
import { sharedRuntime } from "@/lib/runtime.ts";

const columns: (keyof Delivery)[] = [
  "id",
  "tenantId",
  "status",
  "eventId",
  "eventType",
  "endpointId",
  "endpointName",
  "endpointUrl",
  "attemptCount",
  "lastHttpStatus",
  "lastErrorCode",
  "lastError",
  "createdAt",
  "nextAttemptAt",
  "finishedAt",
];

/** Reads a page at a time, as fast as the browser takes them, so an export of any size needs the same memory. */
export async function GET(request: NextRequest) {
  const query = Object.fromEntries(request.nextUrl.searchParams);
  const input = { tenantId: query.tenant || undefined, ...filterOf(query), limit: 250 };
  const [user, first] = await Promise.all([currentUser(), act(listDeliveries, input)]);
  if (!first.ok) return new Response(first.message, { status: first.status });

  let cursor = first.data.nextCursor;
  const body = new ReadableStream({
    start: (stream) => stream.enqueue(toCsv(first.data.data, { isFirst: true })),
    async pull(stream) {
      // A page may be empty, and a stream that is given nothing is not asked again.
      while (cursor && user) {
        const page = await listDeliveries.call(sharedRuntime(), user, { ...input, cursor });
        cursor = page.nextCursor;
        if (page.data.length > 0) return stream.enqueue(toCsv(page.data, { isFirst: false }));
      }
      stream.close();
    },
  });
  return new Response(body, {
    headers: {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": 'attachment; filename="deliveries.csv"',
      "cache-control": "no-store",
    },
  });
}

/** Without the byte order mark, Excel would not read the file as UTF-8. */
function toCsv(rows: Delivery[], { isFirst }: { isFirst: boolean }): Buffer {
  // Quoting every text keeps a formula after a semicolon in its cell, where a spreadsheet also splits at those.
  return Buffer.from(
    stringify(rows, { columns, header: isFirst, bom: isFirst, escape_formulas: true, quoted_string: true }),
  );
}
