import { serveOnLoopback } from "./loopback.ts";

const logo = `<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">
  <rect width="24" height="24" rx="6" fill="#f5b700"/><circle cx="12" cy="12" r="5"/></svg>`;

/** The application that embeds the portal: another site, whose page frames each `src` of its query. */
export async function startApplication() {
  const server = await serveOnLoopback(({ url }, response) => {
    if (url.pathname === "/logo.svg") return response.setHeader("content-type", "image/svg+xml").end(logo);
    const frames = url.searchParams
      .getAll("src")
      .map((src) => `<iframe src="${src}" allow="clipboard-write" width="1000" height="860"></iframe>`);
    return response
      .setHeader("content-type", "text/html")
      .end(`<!doctype html><link rel="icon" href="data:,">${frames.join("")}`);
  });
  return {
    close: server.close,
    pageFraming: (...urls) => `${server.url}/?${new URLSearchParams(urls.map((url) => ["src", url]))}`,
    portalSettings: {
      WEBHOOKS_PORTAL_NAME: "Parcel Post",
      WEBHOOKS_PORTAL_LOGO_URL: `${server.url}/logo.svg`,
      // Too light for white text, or for a link.
      WEBHOOKS_PORTAL_ACCENT: "#f5b700",
      WEBHOOKS_PORTAL_FRAME_ORIGINS: server.url,
    },
  };
}
