import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

import { packageFolder, serve } from "../tools/serve.js";

const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
const executablePath =
  process.env.CHROMIUM ?? ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync);

/** Calls `use` with a page, the address of a served folder, and the errors that the page has had. */
export async function inChromium(use, folder = packageFolder) {
  const server = await serve(folder);
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    const [page, errors] = [await browser.newPage({ viewport: { width: 1280, height: 760 } }), []];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    return await use(page, server.address, errors);
  } finally {
    await browser.close();
    server.close();
  }
}
