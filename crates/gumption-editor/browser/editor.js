// A fixture: `gumption edit` on a folder of its own, and a user's ways with its page.

import { test as base, expect } from "@playwright/test";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

const ROOT = resolve(import.meta.dirname, "../../..");
const BUILT = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", process.env.PROFILE ?? "debug");
const [PROGRAM, TOWN] = [join(BUILT, "gumption"), join(BUILT, "examples/citizens")];

/** For `examples/citizens.rs`. */
export const CITIZEN =
  "tree citizen\n  selector reactive\n    sequence memory @meal\n      hungry?\n      eat\n    work\n";

export const example = (path) => readFileSync(join(ROOT, path), "utf8");

export function realFile(path) {
  const folder = resolve(ROOT, "../shared/conformance");
  test.skip(!existsSync(folder) && process.env.CI !== "true", `there is no ${folder}`);
  return readFileSync(join(folder, path));
}

/** An element that is redrawn between being found and being measured has no box, so this asks again. */
async function boxOf(locator) {
  let box;
  await expect.poll(async () => (box = await locator.boundingBox())).not.toBeNull();
  return box;
}

class Editor {
  folder = mkdtempSync(join(tmpdir(), "gumption-"));
  /** So that no test meets a game that is not its own. */
  #env = { ...process.env, GUMPTION_LINKS: join(this.folder, ".links"), TMPDIR: this.folder };
  #children = [];

  constructor(page) {
    this.page = page;
    this.canvas = page.getByRole("tree");
    this.text = page.getByRole("textbox", { name: "Text", exact: true });
    this.settings = page.getByRole("region", { name: "Settings" });
  }

  /** Writes the files, and edits the first unless told otherwise. */
  async open(files, words = [Object.keys(files)[0]]) {
    for (const [name, contents] of Object.entries(files)) this.write(name, contents);
    await this.visit(await this.serve(words));
  }

  /** Starts a server, which `this.server.stop()` ends. */
  async serve(words, port = "0") {
    this.server = await this.#start(PROGRAM, ["edit", ...words, "--port", port, "--no-open"]);
    return { ...this.server, address: this.server.line.match(/http:\S+/)[0] };
  }

  async visit({ line }) {
    await this.page.goto(line.match(/http:\S+/)[0]);
    await this.ready();
  }

  demo = (...words) =>
    this.#start(PROGRAM, [
      "demo",
      ...words,
      "--debug",
      "--no-open",
      ...(words.includes("--port") ? [] : ["--port", "0"]),
    ]);
  town = (...words) => this.#start(TOWN, words);
  quarry = (...words) => this.#start(join(BUILT, "examples/quarry"), words);

  /** Returns the first line that it prints, a count of all those so far, and the functions that type a line to it and end it. */
  async #start(program, words) {
    const child = spawn(program, words, { cwd: this.folder, env: this.#env, stdio: ["pipe", "pipe", "inherit"] });
    const ended = once(child, "exit");
    const stop = () => Promise.all([child.kill(), ended]);
    this.#children.push(stop);
    let count = 0;
    const lines = createInterface(child.stdout).on("line", () => count++);
    const [line] = await Promise.race([once(lines, "line"), ended]);
    return { line, printed: () => count, type: (text) => child.stdin.write(`${text}\n`), stop };
  }

  async close() {
    await Promise.all(this.#children.map((stop) => stop()));
    rmSync(this.folder, { recursive: true });
  }

  /** Another tab at the same address. */
  async newTab() {
    const page = await this.page.context().newPage();
    await page.goto(this.page.url());
    return page;
  }

  async ready() {
    await expect(this.page).toHaveURL(/file=/);
    await this.settled();
  }

  async settled() {
    await expect(this.canvas).toHaveAttribute("aria-busy", "false");
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  write(name, contents) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), contents);
  }

  has = (name) => existsSync(join(this.folder, name));
  /** A row of the list of files. */
  file = (path) => this.page.locator(`#files [data-path=${JSON.stringify(path)}] .name`);
  bytes = (name) => readFileSync(join(this.folder, name));
  read = (name) => this.bytes(name).toString();
  run = (...words) => execFileSync(PROGRAM, words, { cwd: this.folder, encoding: "utf8" });
  node = (start) => this.canvas.locator(`[role=treeitem][aria-label^=${JSON.stringify(start)}]`);
  button = (name) => this.page.getByRole("button", { name, exact: true });
  field = (name) => this.settings.getByLabel(name, { exact: true });
  shows = (text) => expect(this.text).toHaveValue(text);

  async select(start) {
    await this.settled();
    await this.node(start).first().locator(".body").click({ force: true });
    await expect(this.node(start).first()).toHaveAttribute("aria-selected", "true");
  }

  /** Turns to another file by the list. */
  async turnTo(path) {
    if (await this.page.locator("#files ul").isHidden()) await this.button("Files").click();
    await this.file(path).click();
    await expect(this.file(path)).toHaveAttribute("aria-current", "page");
    await this.settled();
  }

  /** Selects a node that may be out of view. */
  async find(start) {
    await this.settled();
    await this.page.getByPlaceholder("Find in the tree").fill(start);
    await expect(this.node(start).first()).toHaveAttribute("aria-selected", "true");
    await this.page.getByPlaceholder("Find in the tree").fill("");
    await this.canvas.focus();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Presses a key that opens a list, and takes the first match. */
  async pick(key, typed) {
    await this.press(key);
    await this.page.getByRole("dialog").getByRole("combobox").fill(typed);
    await this.press("Enter");
  }

  async set(name, value) {
    await this.settled();
    await this.field(name).fill(value);
    await this.press("Enter");
  }

  /** `down` is how far down the target to let go, from 0 to 1. */
  async drag(from, to, down = 0.5, across = 0.5) {
    await this.settled();
    const [start, end] = [await boxOf(from), await boxOf(to)];
    await this.page.mouse.move(start.x + start.width / 2, start.y + start.height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x + end.width * across, end.y + end.height * down, { steps: 3 });
    await this.page.mouse.up();
  }

  async save() {
    await this.settled();
    await this.press("Control+s");
    await expect(this.page.locator("#state")).toHaveText("Saved");
  }

  /** Fills in the open dialog, and waits for the file. */
  async writeAs(name) {
    await this.page.getByLabel("File name").fill(name);
    await this.button("Write file").click();
    await expect(this.page.getByText(`Wrote ${name}`)).toBeVisible();
  }
}

function fromDisk(route) {
  const [, , ...path] = new URL(route.request().url()).pathname.split("/");
  return route.fulfill({ path: resolve(import.meta.dirname, "../page", ...path) });
}

export const test = base.extend({
  editor: async ({ page }, use) => {
    const [editor, errors] = [new Editor(page), []];
    page.on("pageerror", (error) => errors.push(error.stack));
    if (process.env.PAGE_FROM_DISK) await page.context().route(/\.(js|css)$/, fromDisk);
    await use(editor);
    await editor.close();
    expect(errors).toEqual([]);
  },
});
