import { appendFileSync, readFileSync } from "node:fs";

import "../../src/node.js";
import { play } from "./player.js";

const [setups, played] = process.argv.slice(2);
for (const line of readFileSync(setups, "utf8").split("\n").filter(Boolean)) {
  appendFileSync(played, `${await play(line)}\n`);
}
