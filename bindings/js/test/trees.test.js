import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Behavior, GumptionError, RUNNING, SUCCESS, Tree } from "../src/node.js";
import { serve } from "../tools/serve.js";
import { tree } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "gumption é-"));
after(() => rmSync(folder, { recursive: true }));
mkdirSync(join(folder, "lib"));
writeFileSync(join(folder, "main.bt"), 'use "lib/my moves.bt"\ntree main\n  run step');
writeFileSync(join(folder, "lib/my moves.bt"), 'use "../rest.bt"\ntree step\n  run nap');
writeFileSync(join(folder, "rest.bt"), "tree nap\n  wait <rest>");

test("a tree tells what is in it", () => {
  const read = Tree.parse(`
## Keeps watch.
tree guard "Gate guard" pace=2 meta.team=red
  selector
    ## Only by day.
    sequence reactive @hunt "Hunt" meta.colour=blue
      can_see? range=4
      chase 3 for=2s
    wait <rest>`);
  assert.deepEqual([read.name, read.title, read.description], ["guard", "Gate guard", "Keeps watch."]);
  assert.deepEqual([read.properties, read.parameters], [{ team: "red" }, [{ name: "pace", default: 2 }]]);
  assert.deepEqual(read.variables, ["rest"]);
  assert.deepEqual(read.tasks, [
    { name: "can_see", kind: "condition" },
    { name: "chase", kind: "action" },
  ]);
  assert.deepEqual(
    read.nodes.map(({ kind }) => kind),
    ["selector", "sequence", "condition", "action", "wait"],
  );
  const [hunt] = read.root.children;
  assert.deepEqual([hunt.label, hunt.title, hunt.description, hunt.line], ["hunt", "Hunt", "Only by day.", 6]);
  assert.deepEqual([hunt.properties, hunt.children[1].settings], [{ colour: "blue" }, { 0: 3, for: 2 }]);
  assert.equal(hunt.parent, read.root);
  assert.equal(String(Tree.parse(String(read))), String(read));
});

test("variables come from an object, a map or a function", () => {
  for (const variables of [{ rest: "2s" }, new Map([["rest", "2s"]]), () => "2s"]) {
    const agent = new Behavior(Tree.parse(tree("wait <rest>"), { variables })).spawn();
    assert.deepEqual([agent.tick(1), agent.tick(1)], [RUNNING, SUCCESS]);
  }
  assert.deepEqual(Tree.parse(tree("wait <constructor>"), { variables: {} }).variables, ["constructor"]);
  assert.throws(() => new Behavior(tree("wait <rest>")), /<rest>/);
  assert.throws(() => Tree.parse(tree("wait <rest>"), { variables: { rest: {} } }), /`<rest>` must be a value/);
});

test("a file is read with those that it uses, from a path, an address or the game's own function", async () => {
  const server = await serve(folder);
  const read = (path) => readFileSync(join(folder, path));
  const path = join(folder, "main.bt");
  for (const [source, options] of [
    [path],
    [pathToFileURL(path)],
    [`${server.address}main.bt?v=1`],
    ["main.bt", { read }],
  ]) {
    const loaded = await Tree.load(source, { variables: { rest: "1s" }, ...options });
    assert.deepEqual([loaded.trees, new Behavior(loaded).spawn().tick(1)], [["main", "step", "nap"], SUCCESS]);
  }
  await assert.rejects(Tree.load(`${server.address}lost.bt`), /cannot read \/lost.bt: the server has answered 404/);
  server.close();
  await assert.rejects(Tree.load(join(folder, "lost.bt")), /cannot read .*lost.bt: ENOENT/);
  assert.throws(() => Tree.parse(read("main.bt")), /uses lib\/my moves.bt, so it has to be read with `Tree.load`/);
  assert.equal((await Tree.load(path, { main: "nap" })).name, "nap");
});

test("the released trees open, as text and as bytecode", async () => {
  const fixtures = new URL("../../../crates/gumption/tests/fixtures/", import.meta.url);
  const files = readdirSync(fixtures, { recursive: true }).filter((name) => /\.(bt|btb)$/.test(name));
  assert.equal(new Set(files.map((name) => name.split(".").pop())).size, 2);
  for (const name of files) assert.ok((await Tree.load(new URL(name, fixtures))).nodes.length > 0, name);
});

test("Behavior3 JSON and XML hand their settings to tasks", () => {
  const json = {
    title: "Say",
    root: "a",
    nodes: { a: { id: "a", name: "Say It", properties: { times: 2, who: "<who>" } } },
  };
  const xml = '<root BTCPP_format="4"><BehaviorTree ID="A"><Say times="2" who="Bo"/></BehaviorTree></root>';
  for (const contents of [json, JSON.stringify(json), xml]) {
    const heard = [];
    const say = (_, settings) => void heard.push(settings);
    new Behavior(Tree.parse(contents, { variables: { who: "Bo" } }), { "Say It": say, Say: say }).spawn().tick(0);
    assert.deepEqual(heard, [{ times: 2, who: "Bo" }]);
  }
});

test("text opens however it was saved", () => {
  const text = tree("say! words=héllo");
  const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
  for (const contents of [`\ufeff${text.replaceAll("\n", "\r\n")}`, utf16, Uint8Array.from(utf16).buffer]) {
    assert.deepEqual(Tree.parse(contents).root.settings, { words: "héllo" });
  }
});

test("an error has each mistake with its place", () => {
  const mistaken = Tree.parse(tree("sequence", "  chaes", "  wait soon"), { name: "guard.bt" });
  assert.throws(
    () => new Behavior(mistaken, { chase() {} }),
    (error) => {
      assert.ok(error instanceof GumptionError);
      assert.deepEqual(
        error.problems.map(({ file, line, column }) => `${file}:${line}:${column}`),
        ["guard.bt:3:5", "guard.bt:4:10"],
      );
      return /did you mean `chase`/.test(error.message);
    },
  );
  assert.throws(() => Tree.parse(new Uint8Array([1, 2, 255])), GumptionError);
  assert.throws(() => Tree.parse(tree("wait 1s"), { varables: {} }), /there is no option `varables`/);
});

test("the deepest tree is read, built and ticked", () => {
  const deep = Tree.parse(
    tree(...Array.from({ length: 4095 }, (_, level) => `${" ".repeat(level)}sequence`), `${" ".repeat(4095)}go`),
  );
  assert.equal(deep.nodes.length, 4096);
  assert.equal(new Behavior(deep, { go() {} }).spawn().tick(0), SUCCESS);
});
