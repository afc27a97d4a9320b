import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
const chromium =
  process.env.CHROMIUM ?? ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync);

export default {
  testDir: "browser",
  projects: [
    // Many tests race a real game. One that passes only at its second try is listed as flaky.
    { name: "test", retries: 1 },
    { name: "measure", testMatch: "*.measure.js" },
  ],
  workers: 2,
  reporter: "list",
  forbidOnly: true,
  // Tests wait for states, so these bound only a failure. They are long, for a loaded machine.
  timeout: 240_000,
  expect: { timeout: 40_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    actionTimeout: 40_000,
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
};
