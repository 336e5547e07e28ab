import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { encodeReply } from "next/dist/compiled/react-server-dom-turbopack/client.edge.js";
import { packageRoot } from "../../lib/package-root.ts";

export async function chooseFromMenu(page, button, item) {
  await page.getByRole("button", { name: button }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

export function chooseAction(page, record, action) {
  return chooseFromMenu(page, `Actions for ${record}`, action);
}

/** Takes the topmost dialog from its review step, through its result step, to closed. */
export async function confirm(page, label, { review = "", result }) {
  const dialog = page.getByRole("dialog").last();
  await expect(dialog).toContainText(review);
  await dialog.getByRole("button", { name: label }).click();
  await expect(dialog).toContainText(result);
  await dialog.getByRole("button", { name: "Done" }).click();
}

/** Calls a server action as the browser would, whether or not the page offers it, and answers its result. */
export async function callAction(page, name, ...args) {
  const folder = join(packageRoot, process.env.NEXT_DIST_DIR ?? ".next");
  const { node: actions } = JSON.parse(await readFile(join(folder, "server/server-reference-manifest.json"), "utf8"));
  const [id, { workers }] = Object.entries(actions).find(([, { exportedName }]) => exportedName === name);
  const path = Object.keys(workers)[0].replace(/^app|\/\(\w+\)|\/page$/g, "") || "/";
  const encoded = new Response(await encodeReply(args));
  const headers = { "next-action": id, "content-type": encoded.headers.get("content-type") };
  const response = await page.request.post(path, { headers, data: Buffer.from(await encoded.arrayBuffer()) });
  return JSON.parse((await response.text()).match(/^\w+:(\{"ok":.*)$/m)[1]);
}
