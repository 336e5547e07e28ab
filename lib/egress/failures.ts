const explanations = {
  http_status: "The receiver answered with a status other than 2xx.",
  redirect: "The receiver answered with a redirect, which is never followed. Set the endpoint's URL to its Location.",
  rate_limited: "The receiver asked for fewer requests (429). The endpoint slows down, and no retry is used up.",
  timeout: "The receiver did not answer within the endpoint's timeout. It may still have handled the request.",
  address_refused:
    "The request was not sent: the host has an internal or reserved address, or the URL is plain HTTP, " +
    "and the endpoint's allowlist does not permit that.",
  dns_not_found: "The host name has no address. Check its spelling and its DNS records.",
  dns_failed: "The host name could not be looked up: its name servers failed or did not answer.",
  connection_refused: "The host refused the connection. Check the port, and that the receiver is running.",
  connect_timeout: "No connection was made in time. A firewall may be dropping the traffic.",
  host_unreachable: "There is no network route to the host.",
  connection_closed: "The receiver closed the connection before it answered.",
  stale_connection: "The receiver closed a kept-alive connection just as it was reused. This is not held against it.",
  tls_certificate_expired: "The receiver's certificate has expired, or is not valid yet.",
  tls_certificate_untrusted:
    "The receiver's certificate is not from a trusted authority. " +
    "The receiver must send its whole chain, or the endpoint needs its private CA.",
  tls_hostname_mismatch: "The receiver's certificate is for another host name.",
  tls_client_certificate: "The endpoint's client certificate is missing or unusable, or the receiver rejected it.",
  tls_handshake_failed: "The TLS handshake failed. Check that the port serves HTTPS, with TLS 1.2 or later.",
  proxy_failed: "The egress proxy could not be reached, or did not open a tunnel to the receiver.",
  invalid_response: "The receiver's answer was not valid HTTP/1.1, or its headers were too large.",
  invalid_request: "The request was not sent: its URL or one of its headers is not valid HTTP.",
  network_error: "The request failed with an unexpected network error.",
  interrupted: "The worker stopped before it recorded a result. The receiver may have got the request.",
} as const;

export type ErrorCode = keyof typeof explanations;

export const errorCodes = Object.keys(explanations) as [ErrorCode, ...ErrorCode[]];

const signatureAdvice = "Check that it has the current secret and verifies the raw body, and any custom headers.";
const gatewayAdvice = "It may be down, overloaded or in the middle of a deploy.";

const adviceByStatus: Record<number, string> = {
  400: `It rejected the request. ${signatureAdvice}`,
  401: `It did not accept the credentials. ${signatureAdvice}`,
  403: `It, or a firewall in front of it, denied access. ${signatureAdvice}`,
  404: "Check the path of the URL.",
  405: "The URL must accept POST.",
  410: "That says the endpoint is gone for good, which disables it.",
  413: "The body is larger than it accepts.",
  500: "Its handler failed; its own logs will say why.",
  502: gatewayAdvice,
  503: gatewayAdvice,
  504: gatewayAdvice,
};

export function explainFailure(code: ErrorCode, httpStatus: number | null): string {
  if (code !== "http_status" || httpStatus === null) return explanations[code];
  return `The receiver answered ${httpStatus}. ${adviceByStatus[httpStatus] ?? "Only 2xx counts as delivered."}`;
}
