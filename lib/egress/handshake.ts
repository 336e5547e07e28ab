import { isIP, type Socket } from "node:net";
import { connect, type SecureContext } from "node:tls";
import { ready } from "./tcp.ts";

interface Handshake {
  secureContext?: SecureContext;
  session?: Buffer;
  onSession?: (session: Buffer) => void;
}

/** The certificate is checked against the URL's host, whichever address the socket reached. */
export function startTls(
  socket: Socket,
  host: string,
  { secureContext, session, onSession }: Handshake,
  signal: AbortSignal,
): Promise<Socket> {
  const secured = connect({
    socket,
    host,
    servername: isIP(host) ? undefined : host,
    secureContext,
    session,
    ALPNProtocols: ["http/1.1"],
    // Stated, so that NODE_TLS_REJECT_UNAUTHORIZED in the host's environment cannot turn it off.
    rejectUnauthorized: true,
  });
  // TLS 1.3 rejects a client certificate after the handshake. Node reports that but leaves the socket open,
  // and the plain close that follows would hide the cause.
  secured.once("error", (error) => secured.destroy(error));
  if (onSession) secured.on("session", onSession);
  return ready(secured, "secureConnect", signal);
}
