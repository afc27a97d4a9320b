import { expect } from "@playwright/test";
import { example, test } from "./editor.js";
import { answer, boxesOf, expectApart, lines, tick } from "./picture.js";

const GUARD = [
  "tree guard",
  "  states",
  "    state patrol",
  "      to chase",
  "        sees?",
  "      walk",
  "    state chase",
  "      to rest after=failure",
  "      leave",
  "        sheathe",
  "      run_after",
  "    state rest",
];

/** The guard, with some lines in place of so many from this index. */
const changed = (index, count, ...added) => lines(...GUARD.toSpliced(index, count, ...added));

async function arrowOf(editor, start) {
  await editor.settled();
  const id = await editor.node(start).getAttribute("data-card");
  return editor.canvas.locator(`.arrow[data-card="${id}"]`);
}

/** For each arrow, the names of the states on whose frames it starts and ends. */
function arrows(editor) {
  return editor.canvas.evaluate((canvas) => {
    const nameAt = ({ x, y }) => {
      const frames = [...canvas.querySelectorAll(".frame.inner > .body, .any-state:not(.unused) rect")];
      const frame = frames.findLast((rect) => {
        const box = rect.getBBox();
        return x >= box.x - 1 && x <= box.x + box.width + 1 && y >= box.y - 1 && y <= box.y + box.height + 1;
      });
      const id = frame.closest("[data-card]").dataset.card;
      return frame.closest(".any-state")
        ? "*"
        : document.getElementById(`card-${id}`).querySelector(".head").textContent;
    };
    const ends = (arrow) => [".stroke", ".head"].map((part) => nameAt(arrow.querySelector(part).getPointAtLength(0)));
    return [...canvas.querySelectorAll(".arrow")].map((arrow) => ends(arrow).join(">")).sort();
  });
}

test("states are boxes around their branches, and lines are labelled arrows", async ({ editor }) => {
  const tree = lines(
    ...["tree boss", "  states", "    to dead urgent", "      on killed", "    state calm", "      to fight after=2s"],
    ...["        invert", "          friend?", "      doze", "    state fight", "      to fight", "        on taunt"],
    ...["      to calm after=success", "      states", "        state near", "          to far", "        state far"],
    "    state dead sealed",
  );
  await editor.open({ "a.bt": tree });
  expect(await arrows(editor)).toEqual(["*>dead", "calm>fight", "fight>calm", "fight>fight", "near>far"]);
  await expect(editor.node("to dead").locator("text")).toHaveText("urgent");
  await expect(editor.node("to fight after").locator("text")).toHaveText("after 2s");
  await expect(editor.node("to calm").locator("text")).toHaveText(["2", "after success"]);
  await expect(editor.node("to far").locator("text")).toHaveText("always");
  await expect(editor.node("invert")).toHaveText("not");

  const frameOf = async (start) =>
    editor.canvas.locator(`.frame[data-card="${await editor.node(start).getAttribute("data-card")}"]`);
  const expectInside = async (inner, outer) => {
    const [[own], [around]] = [
      await boxesOf(editor.node(inner).locator(".body")),
      await boxesOf(outer.locator(".body")),
    ];
    expect([
      own.left > around.left,
      own.right < around.right,
      own.top > around.top,
      own.bottom < around.bottom,
    ]).not.toContain(false);
  };
  await expectInside("doze", await frameOf("state calm"));
  await expectInside("state far", await frameOf("state fight"));
  await expectInside("friend?", editor.node("to fight after"));
  await expect(editor.canvas.locator(".start")).toHaveCount(2);
  await expect((await frameOf("state calm")).locator(".start")).toHaveCount(1);
  await expect((await frameOf("state dead")).locator(".seal")).toHaveCount(1);
});

test("in the stealth demo's chart nothing covers anything, open or folded", async ({ editor, page }) => {
  await page.setViewportSize({ width: 2600, height: 1700 });
  await editor.open({ "a.bt": example("crates/gumption-demos/trees/stealth.bt") });
  const check = async () => {
    await editor.settled();
    expect(await arrows(editor)).toHaveLength(16);
    expectApart(await boxesOf(editor.canvas.locator(".frame.inner > .body, .card.label > .body")));
    expectApart(await boxesOf(editor.canvas.locator(".card > text")));
  };
  await check();
  await editor.canvas.press("Shift+Space");
  await expect(editor.node("swing")).toHaveCount(0);
  await check();
  await editor.canvas.press("Shift+Space");
  await expect(editor.node("swing")).toHaveCount(1);
});

test("a line is made by dragging: to a state, to itself, from any state, and to a new state", async ({
  editor,
  page,
}) => {
  await editor.open({ "a.bt": lines(...GUARD) });
  const undo = async () => {
    await editor.press("Control+z");
    await editor.shows(lines(...GUARD));
    await editor.settled();
  };
  await editor.drag(editor.node("state rest"), editor.node("state patrol"));
  await editor.shows(changed(12, 0, "      to patrol"));
  await expect(editor.node("to patrol")).toHaveAttribute("aria-selected", "true");
  expect(await arrows(editor)).toContain("rest>patrol");
  await undo();

  // Anywhere in a state will do, and so will its branch.
  await editor.drag(editor.node("state patrol"), editor.node("run_after"));
  await editor.shows(changed(5, 0, "      to chase"));
  await undo();
  await editor.drag(editor.node("state chase").locator(".handle"), editor.node("run_after"));
  await expect(editor.text).toHaveValue(/to rest after=failure\n[^]* {6}to chase\n/);
  await undo();
  await editor.drag(editor.canvas.locator(".any-state"), editor.node("state rest"));
  await editor.shows(changed(2, 0, "    to rest"));
  await undo();
  await editor.drag(editor.node("state rest"), editor.canvas.locator(".ground"), 0.98, 0.05);
  await expect(editor.text).toHaveValue(/state rest\n {6}to (\w+)\n {4}state \1\n$/);
  await undo();

  await editor.drag(editor.node("state rest"), editor.node("tree guard"));
  await expect(page.getByText("A line leads to a state of its own")).toBeVisible();
  await editor.node("state rest").hover();
  await page.mouse.down();
  await editor.node("state patrol").hover();
  await editor.press("Escape");
  await page.mouse.up();
  await editor.settled();
  await editor.shows(lines(...GUARD));
});

test("a line dragged into a nested chart leads to the state around that", async ({ editor }) => {
  const tree = (...more) =>
    lines("tree a", "  states", "    state one", ...more, "    state two", "      states", "        state inner");
  await editor.open({ "a.bt": tree() });
  await editor.drag(editor.node("state one"), editor.node("state inner"));
  await editor.shows(tree("      to two"));
});

test("an arrow is selected, turned, edited and deleted, and so is its guard", async ({ editor }) => {
  await editor.open({ "a.bt": lines(...GUARD) });
  await editor.drag((await arrowOf(editor, "to chase")).locator(".tip"), editor.node("state rest"));
  await editor.shows(changed(3, 1, "      to rest"));
  await editor.press("Control+z");
  await editor.select("walk");

  await (await arrowOf(editor, "to rest after")).locator(".tip").click();
  await expect(editor.node("to rest after")).toHaveAttribute("aria-selected", "true");
  await editor.set("after", "3s");
  await expect(editor.node("to rest after")).toHaveText("after 3s");
  await editor.canvas.press("Delete");
  await editor.shows(changed(7, 1));
  await editor.settled();
  expect(await arrows(editor)).toEqual(["patrol>chase"]);

  await editor.node("sees?").click();
  await expect(editor.node("to chase")).toHaveAttribute("aria-selected", "true");
  await editor.select("sees?");
  await editor.pick("w", "invert");
  await expect(editor.node("invert")).toHaveText("not");
});

test("lines are made and turned by keyboard", async ({ editor }) => {
  await editor.open({ "a.bt": lines(...GUARD) });
  await editor.find("state rest");
  await editor.pick("c", "pat");
  await editor.shows(changed(12, 0, "      to patrol"));
  await editor.settled();
  await editor.pick("c", "chase");
  await editor.shows(changed(12, 0, "      to chase"));
  await editor.press("Delete");
  await editor.find("states");
  await editor.pick("c", "rest");
  await editor.shows(changed(2, 0, "    to rest"));
});

test("a state is moved by its icon, and the first is the start", async ({ editor }) => {
  await editor.open({ "a.bt": lines(...GUARD) });
  await editor.drag(editor.node("state rest").locator(".grip"), editor.node("state patrol"), 0.1);
  await editor.shows(lines(...GUARD.slice(0, 2), GUARD[11], ...GUARD.slice(2, 11)));
  await editor.settled();
  await expect(editor.canvas.locator(".frame:has(.start)")).toHaveAttribute("data-card", "3");
});

test("a chart stays a chart while its text has mistakes", async ({ editor }) => {
  await editor.open({
    "a.bt": changed(7, 1, "      to nowhere", "      to patrol", "    stray", "    to", "    state chase"),
  });
  expect(await arrows(editor)).toEqual(["chase>patrol", "patrol>chase"]);
  await expect(editor.node("to nowhere")).toHaveAttribute("data-problem", "error");
  await editor.select("stray");
});

test("a trial lights the present state, the line that led there, and a `leave`", async ({ editor }) => {
  await editor.open({ "a.bt": lines(...GUARD) });
  const lit = editor.canvas.locator(".arrow[data-light]");
  await editor.button("Try").click();
  await tick(editor, 0);
  await expect(editor.canvas.locator(".frame.inner[data-mark=running]")).toHaveAttribute("data-card", "3");
  await expect(lit).toHaveCount(0);

  await answer(editor, "sees", "success").click();
  await tick(editor, 1);
  await expect(await arrowOf(editor, "to chase")).toHaveAttribute("data-light", "fresh");
  await tick(editor, 2);
  await expect(await arrowOf(editor, "to chase")).toHaveAttribute("data-light", "taken");

  await answer(editor, "run_after", "failure").click();
  await tick(editor, 3);
  await tick(editor, 4);
  await expect(editor.node("state chase")).toContainText("leaving");
  await expect(editor.node("sheathe")).toHaveAttribute("data-mark", "running");
  await expect(await arrowOf(editor, "to rest")).toHaveAttribute("data-light", "fresh");
  await expect(lit).toHaveCount(1);

  await answer(editor, "sheathe", "success").click();
  await tick(editor, 5);
  await expect(editor.node("state rest")).toHaveAttribute("data-mark", "running");
  await expect(editor.node("state chase")).not.toContainText("leaving");
  await expect(await arrowOf(editor, "to rest")).toHaveAttribute("data-light", "taken");
});

test("no line is lit once the node has started again", async ({ editor }) => {
  await editor.open({
    "a.bt": lines(
      "tree a",
      "  states",
      "    state one",
      "      to one after=success",
      "      to two",
      "        go?",
      "      act",
      "    state two",
      "      end",
    ),
  });
  await editor.button("Try").click();
  await answer(editor, "go", "success").click();
  await tick(editor, 0);
  await expect(editor.node("to two")).toHaveAttribute("data-light", "fresh");
  await answer(editor, "go", "failure").click();
  await answer(editor, "end", "success").click();
  await tick(editor, 1);
  await tick(editor, 2);
  await expect(editor.node("state one")).toHaveAttribute("data-mark", "running");
  await expect(editor.canvas.locator("[data-light]")).toHaveCount(0);
});

test("a recording keeps the line lit long after it was taken", async ({ editor, page }) => {
  editor.write("a.bt", lines("tree a", "  states", "    state one", "      to two", "        on go", "    state two"));
  editor.run("run", "a.bt", "--ticks", "600", "--signal", "2:go", "--record", "a.rec");
  await editor.open({}, ["a.rec"]);
  for (const [number, light] of [
    [2, "fresh"],
    [590, "taken"],
    [1, undefined],
  ]) {
    await page.getByRole("slider", { name: "All ticks" }).fill(`${number}`);
    await expect(editor.canvas.locator(light ? `.arrow[data-light=${light}]` : ".arrow:not([data-light])")).toHaveCount(
      1,
    );
  }
});

test("a wide state's name stays in view while its branch is", async ({ editor }) => {
  const deep = Array.from({ length: 12 }, (_, depth) => `${" ".repeat(6 + depth)}uninterrupted`);
  await editor.open({ "a.bt": lines("tree a", "  states", "    state wide", ...deep, `${" ".repeat(18)}walk`) });
  await editor.find("walk");
  await expect(editor.node("states")).not.toBeInViewport();
  await expect(editor.node("state wide").locator(".head")).toBeInViewport({ ratio: 1 });
});
