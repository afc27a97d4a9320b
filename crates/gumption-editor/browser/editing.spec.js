import { expect } from "@playwright/test";
import { readdirSync, readFileSync } from "node:fs";
import { example, test } from "./editor.js";

const lines = (...all) => all.map((line) => `${line}\n`).join("");

test("the guard is built from an empty file by keyboard, and passes its scenario", async ({ editor }) => {
  await editor.open({ "guard.bt": "", "guard.test.json": example("examples/guard.test.json") });
  await editor.pick("a", "sel");
  await editor.pick("a", "sequence reactive");
  await editor.pick("a", "can_see? range=4");
  await editor.pick("Enter", "chase speed=3");
  await editor.press("ArrowLeft");
  await editor.pick("Enter", "seq");
  await editor.pick("a", "patrol");
  await editor.pick("Enter", "wait");
  await editor.save();
  expect(editor.read("guard.bt")).toBe(
    lines(
      "tree guard",
      "  selector",
      "    sequence reactive",
      "      can_see? range=4",
      "      chase speed=3",
      "    sequence",
      "      patrol",
      "      wait 1s",
    ),
  );
  expect(editor.run("test", "guard.test.json")).toContain("1 passed, 0 failed");
});

test("nodes are dragged with their comments, and in from the palette", async ({ editor }) => {
  await editor.open({
    "a.bt": lines("tree a", "  selector", "    sequence", "      one", "    # why two", "    two  # quick"),
  });
  const body = (name) => editor.node(name).locator(".body");
  await editor.drag(body("two"), body("sequence"), 0.1);
  await editor.shows(lines("tree a", "  selector", "    # why two", "    two  # quick", "    sequence", "      one"));
  await editor.drag(body("two"), body("sequence"));
  const nested = lines("tree a", "  selector", "    sequence", "      one", "      # why two", "      two  # quick");
  await editor.shows(nested);
  await editor.drag(body("sequence"), body("one"), 0.9);
  await editor.button("repeat").scrollIntoViewIfNeeded();
  await editor.drag(editor.button("repeat"), body("selector"));
  await editor.shows(`${nested}    repeat\n`);
});

test("a service is added from the palette, and takes children", async ({ editor }) => {
  await editor.open({ "a.bt": lines("tree a", "  sequence", "    aim!", "    shoot") });
  const body = (name) => editor.node(name).locator(".body");
  await editor.button("service").scrollIntoViewIfNeeded();
  await editor.drag(editor.button("service"), body("sequence"));
  const service = (...children) => lines("tree a", "  sequence", ...children);
  await editor.shows(service("    aim!", "    shoot", "    service 1s", "      success", "      success"));
  await editor.drag(body("aim!"), body("service"));
  await editor.shows(service("    shoot", "    service 1s", "      aim!", "      success"));
  await editor.drag(body("shoot"), body("service"));
  await editor.select("service");
  await editor.set("duration", "250ms");
  await editor.shows(lines("tree a", "  sequence", "    service 250ms", "      aim!", "      shoot"));
});

test("keys wrap, move, copy, cut, paste, replace and unwrap", async ({ editor }) => {
  await editor.open({ "a.bt": lines("tree a", "\tsequence", "\t\tone @first # note", "\t\ttwo") });
  await editor.select("two");
  await editor.pick("w", "invert");
  await editor.press("Shift+ArrowUp");
  await editor.shows(lines("tree a", "\tsequence", "\t\tinvert", "\t\t\ttwo", "\t\tone @first # note"));
  await editor.settled();
  await editor.press("Control+x", "Control+v");
  await editor.shows(lines("tree a", "\tsequence", "\t\tone @first # note", "\t\tinvert", "\t\t\ttwo"));
  await editor.press("u", "d", "ArrowUp", "ArrowUp");
  await editor.pick("r", "wait 2s");
  await editor.shows(lines("tree a", "\tsequence", "\t\twait 2s @first # note", "\t\ttwo", "\t\ttwo"));
  await editor.press("Delete", "Delete");
  await editor.shows(lines("tree a", "\tsequence", "\t\ttwo"));
});

test("a sibling for an only child brings a sequence with it", async ({ editor }) => {
  await editor.open({ "a.bt": lines("tree a", "  repeat", "    one") });
  await editor.select("one");
  await editor.pick("Shift+Enter", "ready?");
  await editor.shows(lines("tree a", "  repeat", "    sequence", "      ready?", "      one"));
});

test("under random, the weight stays with the place", async ({ editor }) => {
  await editor.open({ "a.bt": lines("tree a", "  random", "    one weight=3") });
  await editor.select("one");
  await editor.pick("w", "invert");
  await editor.pick("r", "repeat 2");
  await editor.shows(lines("tree a", "  random", "    repeat 2 weight=3", "      one"));
});

test("the manifest's tasks have help and typed fields", async ({ editor, page }) => {
  const settings = [
    { name: "speed", type: "float", min: 0, max: 9, required: true, doc: "In metres a second." },
    { name: "gait", type: "choice", choices: ["walk", "run"], required: false, doc: "" },
    { name: "loud", type: "bool", required: false, doc: "" },
    { name: "cry", type: "text", required: false, doc: "" },
  ];
  const manifest = (name) =>
    JSON.stringify({ gumption_tasks: 1, tasks: [{ name, kind: "action", doc: "Goes after the player.", settings }] });
  const files = { "a.bt": lines("tree a", "  chase   3 walk   # fast"), "tasks.json": manifest("chase") };
  await editor.open(files, ["a.bt", "--tasks", "tasks.json"]);
  await editor.button("chase").hover();
  await expect(page.getByRole("complementary", { name: "Palette" })).toContainText("Goes after the player.");

  await editor.select("chase");
  await expect(editor.field("gait")).toHaveValue("walk");
  await editor.set("speed", "12");
  await expect(editor.node("chase")).toHaveAttribute("data-problem", "error");
  await editor.set("speed", "");
  await editor.set("speed", "$base * 2");
  await editor.field("gait").selectOption("run");
  await editor.field("loud").check();
  await editor.set("cry", 'Stop, "thief" #1');
  await editor.set("title", "Give chase");
  await editor.shows(
    lines("tree a", '  chase gait=run speed=($base * 2) loud=true cry="Stop, \\"thief\\" #1" "Give chase"   # fast'),
  );

  editor.write("tasks.json", manifest("pursue"));
  await expect(editor.button("pursue")).toBeVisible();
});

test("typing in the text redraws the picture, with errors and lints on their nodes", async ({ editor, page }) => {
  await editor.open({ "a.bt": "" });
  await editor.text.fill(lines("tree a", "  sequence", "    running", "    wait soon"));
  await expect(editor.node("wait")).toHaveAttribute("data-problem", "error");
  await editor.select("wait");
  await editor.set("duration", "2");
  await expect(editor.node("wait 2s")).toHaveAttribute("data-problem", "warning");
  await expect(page.getByRole("region", { name: "Problems" })).toContainText("unreachable · line 4");
  await editor.select("sequence");
  await editor.field("mode").selectOption("reactive");
  await expect(editor.node("sequence")).toHaveClass(/reactive/);
});

test("a curve is dragged, and the drag is one step to undo", async ({ editor }) => {
  const tree = (curve) => lines("tree a", "  utility", "    option flee", `      consider fear ${curve}`, "      hide");
  await editor.open({ "a.bt": tree("curve=logistic") });
  await editor.select("consider");
  await editor.drag(editor.field("midpoint handle"), editor.settings.locator(".area"), 0.5, 0.8);
  await editor.shows(tree("curve=logistic midpoint=0.8"));
  await editor.button("Undo").click();
  await editor.shows(tree("curve=logistic"));
  await editor.field("curve").selectOption("points");
  await editor.drag(editor.field("point 2 handle"), editor.settings.locator(".area"), 0.75, 0.25);
  await editor.shows(tree('curve=points points="0:0 0.25:0.25 1:1"'));
});

test("a subtree is edited in place, and renaming it renames its calls", async ({ editor }) => {
  await editor.open({ "a.bt": lines("tree a", "  run leg", "", "tree leg", "  sequence", "    walk") });
  await editor.select("run leg");
  await editor.press("Space", "ArrowRight");
  await editor.pick("a", "rest");
  await expect(editor.node("rest")).toHaveCount(2);
  await expect(editor.node("rest").first()).toHaveAttribute("aria-selected", "true");
  await editor.select("tree leg");
  await editor.set("name", "first leg");
  await editor.shows(
    lines("tree a", "  run `first leg`", "", "tree `first leg`", "  sequence", "    walk", "    rest"),
  );
});

test("in a tree of 2,000 nodes, only those in view are drawn, and search unfolds", async ({ editor, page }) => {
  const branch = (_, index) => ["    sequence", `      ready_${index}?`, "      invert", `        act_${index}`];
  await editor.open({ "a.bt": lines("tree a", "  selector", ...Array.from({ length: 500 }, branch).flat()) });
  await editor.press("ArrowRight", "ArrowRight", "Space");
  await expect(editor.node("selector")).toHaveAttribute("aria-expanded", "false");
  await expect(page.getByRole("treeitem")).toHaveCount(2);
  await editor.press("Control+f");
  await page.keyboard.type("act_437");
  await editor.press("Enter");
  await expect(editor.node("act_437")).toBeInViewport();
  expect(await page.getByRole("treeitem").count()).toBeLessThan(200);
  await editor.press("Escape", "Delete");
  await expect(editor.text).not.toHaveValue(/act_437/);
});

test("a file's words are never markup", async ({ editor, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await editor.open({ "a.bt": lines(`tree \`${markup}\``, `  ## ${markup}`, `  \`${markup}\` "${markup}"`) });
  await editor.select(markup);
  await expect(editor.field("title")).toHaveValue(markup);
  await editor.press("t");
  await expect(page.getByRole("log")).toContainText(`${markup} starts`);
  await expect(page.locator("img")).toHaveCount(1);
});

test("several nodes are wrapped, duplicated, dragged and deleted as one", async ({ editor }) => {
  const tree = (...lines) => `tree a\n  selector\n${lines.map((line) => `    ${line}\n`).join("")}`;
  const also = async (start) => {
    await editor
      .node(start)
      .first()
      .locator(".body")
      .click({ force: true, modifiers: ["Shift"] });
    await expect(editor.node(start).first()).toHaveAttribute("aria-selected", "true");
  };
  await editor.open({ "a.bt": tree("one", "two", "# Third.", "invert", "  three", "four") });
  await editor.select("three");
  await also("invert");
  await also("one");
  await editor.pick("w", "sequence");
  await editor.shows(tree("sequence", "  one", "  # Third.", "  invert", "    three", "two", "four"));

  await editor.select("two");
  await editor.press("Alt+ArrowDown");
  await editor.drag(editor.node("four"), editor.node("invert"), 0.5);
  // A decorator has no room for them, so they go beside it.
  await expect(editor.text).toHaveValue(/^ {6}two\n {6}four$/m);

  await editor.press("Control+z");
  await editor.select("four");
  await editor.press("Alt+ArrowUp", "d");
  await editor.shows(tree("sequence", "  one", "  # Third.", "  invert", "    three", "two", "four", "two", "four"));

  await editor.select("invert");
  await also("two");
  await editor.press("Delete");
  await editor.shows(tree("sequence", "  one", "four", "two", "four"));
  await expect(editor.node("one")).toHaveAttribute("aria-selected", "true");
});

test("a copy gets labels of its own", async ({ editor }) => {
  const hunt = (number) => [`    sequence @hunt${number} "Not @hunt" # nor @hunt`, `      chase @\`a run${number}\``];
  await editor.open({ "a.bt": lines("tree a", "  selector", ...hunt("")) });
  await editor.select("sequence");
  await editor.press("d", "d");
  await editor.shows(lines("tree a", "  selector", ...["", "_2", "_3"].flatMap(hunt)));
  await editor.settled();
  await expect(editor.page.locator("#problems")).not.toContainText("error");
});

test("every key is in view on a laptop", async ({ editor, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await editor.open({ "a.bt": lines("tree a", "  success") });
  await editor.press("?");
  await expect(page.getByRole("dialog")).toContainText("Switch theme");
  expect(await page.getByRole("dialog").evaluate((dialog) => dialog.scrollHeight - dialog.clientHeight)).toBe(0);
});

test("no edit loses a comment that is not its node's own", async ({ editor }) => {
  const b = (...root) => ["tree b", ...root];
  await editor.open({
    "a.bt": lines("# Header", "tree a", "  one", "", ...b("  ## Why", "  invert # Beside", "    two")),
  });
  await editor.select("tree a");
  await editor.press("Delete");
  await editor.select("invert");
  await editor.press("u");
  await editor.shows(lines("# Header", "", ...b("  # Why", "  # Beside", "  two")));
});

test("a drop on an only child's edge or on blank canvas lands, and one that cannot says why", async ({
  editor,
  page,
}) => {
  const tree = (...children) => lines("tree a", "  selector", "    repeat", ...children);
  await editor.open({ "a.bt": tree("      one", "    two") });
  const body = (name) => editor.node(name).locator(".body");
  await editor.drag(body("two"), body("one"), 0.1);
  await editor.shows(tree("      sequence", "        two", "        one"));
  await editor.press("f");
  await editor.button("running").scrollIntoViewIfNeeded();
  await editor.drag(editor.button("running"), body("one"), 5);
  const grown = tree("      sequence", "        two", "        one", "        running");
  await editor.shows(grown);

  await editor.drag(body("repeat"), body("two"));
  await expect(page.locator("#notice")).toHaveText("A node cannot go inside itself.");
  await editor.button("case").scrollIntoViewIfNeeded();
  await editor.drag(editor.button("case"), body("two"));
  await expect(page.locator("#notice")).toHaveText("case goes under switch.");
  await editor.drag(body("two"), editor.settings);
  await expect(page.locator("#notice")).toContainText("Nothing was changed");
  await editor.shows(grown);
});

test("a node is dragged into an empty file", async ({ editor }) => {
  await editor.open({ "a.bt": "" });
  await editor.drag(editor.button("selector"), editor.canvas, 0.2);
  await editor.shows(lines("tree a", "  selector"));
});

test("a key that cannot act says why", async ({ editor, page }) => {
  const text = lines("tree a", "  one");
  await editor.open({ "a.bt": text });
  const says = async (reasons) => {
    for (const [key, why] of Object.entries(reasons)) {
      await page.locator("#notice").evaluate((notice) => notice.replaceChildren());
      await editor.press(key);
      await expect(page.locator("#notice"), key).toContainText(why);
    }
  };
  const unselected = ["Delete", "d", "u", "e", "Shift+ArrowUp", "Control+c", "Control+x"];
  await says(Object.fromEntries(unselected.map((key) => [key, "Select a node first"])));
  await editor.select("one");
  await says({
    "Shift+ArrowUp": "first child",
    "Shift+ArrowDown": "last child",
    "Shift+ArrowLeft": "has to be in a tree",
    "Shift+ArrowRight": "no sibling above",
    ArrowDown: "no node below",
    ArrowRight: "no node under",
    u: "with children",
    Space: "nothing under",
    1: "while a tree is tried",
    "Shift+T": "no earlier tick",
  });
  await editor.shows(text);
});

test("the palette offers the project's other files, and their trees bring their `use` line", async ({
  editor,
  page,
}) => {
  await editor.open(
    {
      "ai/a.bt": lines("tree a", "  sequence"),
      "moves.bt": lines("tree hop", "  up"),
      "ai/b.bt": lines("tree main", "  down"),
    },
    ["."],
  );
  await editor.press("Escape");
  await editor.turnTo("ai/a.bt");
  await editor.button('use "b.bt"').click();
  await expect(page.locator("#notice")).toHaveText("This file now uses b.bt.");
  await editor.select("sequence");
  await editor.button("run hop").click();
  await editor.shows(lines('use "b.bt"', 'use "../moves.bt"', "", "tree a", "  sequence", "    run hop"));
  await editor.pick("a", "run b");
  await editor.button("use").click();
  await expect(page.locator("#notice")).toContainText("needs another file");
  await editor.save();
  editor.run("check", "ai/a.bt");
});

test("the text is coloured as the engine reads it", async ({ editor, page }) => {
  await editor.open({ "a.bt": lines("tree a", "  check $`é 😀` == '#' \"T\" # why") });
  const piece = (style) => page.locator(`#source [data-style=${style}]`);
  await expect(piece("key")).toHaveText("$`é 😀`");
  await expect(piece("text")).toHaveText(["'#'", '"T"']);
  await expect(piece("comment")).toHaveText("# why");
  await editor.text.fill(
    lines("tree a", "  sequence", ...Array.from({ length: 400 }, (_, index) => `    wait ${index}s`)),
  );
  await editor.text.evaluate((area) => (area.scrollTop = 250 * 19));
  await expect(piece("number").getByText("255s")).toBeVisible();
});

test("every style sheet has Safari's `-webkit-user-select`", () => {
  const folder = new URL("../page/style/", import.meta.url);
  for (const name of readdirSync(folder)) {
    const sheet = readFileSync(new URL(name, folder), "utf8");
    const alone = sheet.replace(/-webkit-(user-select: \w+;)\s*\1/g, "");
    expect(alone, name).not.toContain("user-select");
  }
});

test("at 960 px the palette and the fields fit their panels", async ({ editor, page }) => {
  await page.setViewportSize({ width: 960, height: 720 });
  const option = [
    "    option a_rather_long_name_for_an_option",
    "      consider $a_long_name_for_a_key curve=bell midpiont=1",
  ];
  await editor.open({ "a.bt": lines("tree a", "  utility", ...option, "      hide") });
  await editor.find("consider");
  await expect(editor.settings.locator(".fixes button").first()).toBeVisible();
  const misfits = await page.locator("#palette, #inspector").evaluateAll((panels) =>
    panels.flatMap((panel) => {
      const { left, right } = panel.getBoundingClientRect();
      const fits = (box) => box.left >= left && box.right <= right && box.width >= 12;
      const controls = [...panel.querySelectorAll("button, input, select, textarea, svg[viewBox]")].filter((control) =>
        control.checkVisibility(),
      );
      return controls.filter((control) => !fits(control.getBoundingClientRect())).map((control) => control.outerHTML);
    }),
  );
  expect(misfits).toEqual([]);
});
