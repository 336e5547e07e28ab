import type { Dispatcher } from "undici";
import { classifyError, classifyStatus } from "./classify-failure.ts";
import type { Connection, Connections } from "./connections.ts";
import type { ErrorCode } from "./failures.ts";
import type { ResponseText } from "./response-text.ts";

const maxResponseBytes = 64 * 1024;

/** What came of one request. Its texts are bounded, masked, and safe for a PostgreSQL text column. */
export interface Exchange {
  /** Null only for a 2xx. */
  errorCode: ErrorCode | null;
  httpStatus: number | null;
  durationMs: number;
  /** The address reached, if any was. */
  address: string | null;
  /** Lines of `name: value`. */
  responseHeaders: string | null;
  responseExcerpt: string | null;
  /** As the receiver sent it, for `retryAfterSeconds`. */
  retryAfter: string | null;
}

export function unsentExchange(errorCode: ErrorCode): Exchange {
  return {
    errorCode,
    httpStatus: null,
    durationMs: 0,
    address: null,
    responseHeaders: null,
    responseExcerpt: null,
    retryAfter: null,
  };
}

/**
 * Follows one request to its end. Once a status has arrived it decides the outcome, whatever becomes of the body.
 * These are undici's raw callbacks: its newer ones wrap them, at the cost of a controller and a header object each time.
 */
export class ExchangeHandler implements Dispatcher.DispatchHandler {
  private readonly startedAt = performance.now();
  private readonly deadline: NodeJS.Timeout;
  private readonly chunks: Buffer[] = [];
  private bytesRead = 0;
  private hasResponseStarted = false;
  private isSettled = false;
  private httpStatus: number | null = null;
  private responseHeaders: string | null = null;
  private retryAfter: string | null = null;

  constructor(
    private readonly connections: Connections,
    private readonly connection: Connection,
    private readonly text: ResponseText,
    timeoutMs: number,
    private readonly resolve: (exchange: Exchange) => void,
  ) {
    this.deadline = setTimeout(() => this.settle("timeout"), timeoutMs);
  }

  /** undici's abort function is not needed, since a failed request's whole client is destroyed. */
  onConnect(): void {
    this.connection.awaitsStatus = true;
  }

  onResponseStarted(): void {
    this.hasResponseStarted = true;
  }

  onHeaders(status: number, rawFields: Buffer[]): boolean {
    if (status < 200) return true;
    this.connection.awaitsStatus = false;
    const fields = rawFields.map((field, index) => (index % 2 ? field.toString() : field.toString().toLowerCase()));
    const retryAfterIndex = fields.findIndex((field, index) => index % 2 === 0 && field === "retry-after");
    this.httpStatus = status;
    this.responseHeaders = this.text.headers(fields);
    this.retryAfter = retryAfterIndex === -1 ? null : (fields[retryAfterIndex + 1] ?? null);
    return true;
  }

  onData(chunk: Buffer): boolean {
    if (this.bytesRead < this.text.bytesNeeded && chunk.length > 0) this.chunks.push(chunk);
    this.bytesRead += chunk.length;
    if (this.bytesRead > maxResponseBytes) this.settle("invalid_response");
    return true;
  }

  onComplete(): void {
    this.settle(null);
  }

  onError(error: Error): void {
    const code = classifyError(error);
    const isStale = code === "connection_closed" && this.connection.isReused && !this.hasResponseStarted;
    this.settle(isStale ? "stale_connection" : code);
  }

  private settle(cutShortBy: ErrorCode | null): void {
    if (this.isSettled) return;
    this.isSettled = true;
    clearTimeout(this.deadline);
    const now = performance.now();
    this.resolve({
      errorCode: this.httpStatus === null ? cutShortBy : classifyStatus(this.httpStatus),
      httpStatus: this.httpStatus,
      durationMs: Math.round(now - this.startedAt),
      address: this.connection.address,
      responseHeaders: this.responseHeaders,
      responseExcerpt: this.text.excerpt(this.chunks),
      retryAfter: this.retryAfter,
    });
    if (cutShortBy) this.connections.discard(this.connection);
    else this.connections.release(this.connection, now);
  }
}
