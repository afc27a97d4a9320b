// Serves a folder to this machine alone. `node tools/serve.js PAGE` serves the package, and prints the page's address.

import { fileURLToPath } from "node:url";
import { createServer } from "node:http";

import sirv from "sirv";

/**
 * @param {string} folder
 * @returns {Promise<{ address: string, close(): void }>}
 */
export async function serve(folder) {
  const server = createServer(sirv(folder, { dev: true }));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { address: `http://127.0.0.1:${server.address().port}/`, close: () => server.close().closeAllConnections() };
}

export const packageFolder = fileURLToPath(new URL("..", import.meta.url));

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log((await serve(packageFolder)).address + (process.argv[2] ?? ""));
}
