import { expect } from "@playwright/test";
import { test } from "./editor.js";
import { lines } from "./picture.js";

const GUARD = lines(
  "tree guard",
  "  states",
  "    state patrol",
  "      to fight",
  "        receive seen into=$enemy",
  "      pause",
  "        stunned?",
  "        walk",
  "    state fight",
  "      to patrol after=failure",
  "      enter",
  "        send alarm value=$enemy to=squad",
  "      claim attack",
  "        strike",
);

/** Selects the first node that starts so, wherever the last edit has left the view. */
async function select(editor, start) {
  await editor.settled();
  await editor.canvas.press("f");
  await editor.select(start);
}

async function add(editor, parent, keyword) {
  await select(editor, parent);
  await editor.page.locator("#palette").getByRole("button", { name: keyword, exact: true }).click();
  await editor.settled();
}

test("a state chart is built from the palette, and renaming a state keeps its lines", async ({ editor }) => {
  await editor.open({ "a.bt": lines("tree a", "  walk") });
  await editor.select("walk");
  await editor.pick("w", "states");
  await add(editor, "states", "state");
  for (const keyword of ["to", "enter", "exit", "leave"]) await add(editor, "state idle", keyword);
  await add(editor, "states", "to");
  await select(editor, "enter");
  await editor.pick("a", "wave!");
  await select(editor, "to idle_2");
  await editor.set("after", "2s..3s");
  await editor.settled();
  await editor.field("urgent").check();
  await select(editor, "to idle");
  await editor.pick("a", "hurt?");
  await editor.settled();
  await editor.press("ArrowLeft");
  await editor.field("state").selectOption("idle_2");
  await select(editor, "state idle_2");
  await editor.set("name", "flee");
  await editor.shows(
    lines(
      ...["tree a", "  states", "    to flee", "      hurt?", "    state idle", "      to flee after=2s..3s urgent"],
      ...["      enter", "        wave!", "      exit", "        success", "      leave", "        success"],
      ...["      walk", "    state flee"],
    ),
  );
  await add(editor, "state idle", "exit");
  await expect(editor.page.getByText("This state has its exit already.")).toBeVisible();
  await editor.save();
  editor.run("check", "a.bt");
});

test("each later keyword starts as its own node, and is set in the inspector", async ({ editor }) => {
  await editor.open({ "a.bt": lines("tree a", "  sequence", "    cooldown 5s", "      walk") });
  const keywords = ["states", "uninterrupted", "pause", "for", "refresh", "receive", "await", "send", "claim"];
  for (const keyword of keywords) await add(editor, "sequence", keyword);
  await editor.save();
  // Only the game's own are stood in for.
  expect(editor.run("run", "a.bt")).toContain("made-up results: targets, walk\n\n");

  await editor.find("receive");
  await editor.set("into", "damage");
  await editor.find("send");
  await editor.set("value", "$damage * 2");
  await editor.set("to", "squad");
  await editor.find("for $target");
  await editor.set("each", "enemies");
  await editor.find("claim");
  await editor.set("slots", "2");
  await editor.find("refresh");
  await expect(editor.field("clears")).toHaveValue("@cooldown");
  await editor.press("d");
  await editor.save();
  const text = editor.read("a.bt");
  const wanted = [
    "cooldown 5s @cooldown\n",
    "for $target each=enemies\n      success\n    refresh @cooldown\n    refresh @cooldown\n",
    "receive signal into=$damage\n",
    "send signal value=($damage * 2) to=squad\n",
    "claim place slots=2\n",
  ];
  for (const part of wanted) expect(text).toContain(part);
  editor.run("check", "a.bt");
});

test("a trial lights up states and lines, takes values and refuses claims", async ({ editor, page }) => {
  await editor.open({ "guard.bt": GUARD });
  const [log, slider] = [page.getByRole("log"), page.getByRole("slider", { name: "Tick" })];
  const tick = async (number) => {
    await editor.button("Tick").click();
    await expect(slider).toHaveAttribute("aria-valuenow", `${number}`);
  };
  const alert = async (number) => {
    await editor.button("Send seen with the next tick").click();
    await tick(number);
  };
  await editor.button("Try").click();
  await tick(0);
  await expect(editor.node("state patrol")).toHaveAttribute("data-mark", "running");
  await page.getByRole("radiogroup", { name: "stunned" }).getByRole("radio", { name: "success" }).click();
  await tick(1);
  await expect(log).toContainText("walk is paused");
  await expect(editor.node("walk")).toHaveAttribute("data-mark", "paused");
  await expect(editor.node("pause")).toHaveAttribute("data-mark", "running");

  await page.getByLabel("seen carries").fill("#7");
  await editor.button("Others hold every place of attack").click();
  await alert(2);
  await expect(log).toContainText("walk is aborted by to fight");
  await expect(log).toContainText("claim attack gets no place");
  await expect(editor.node("claim attack")).toHaveAttribute("data-mark", "failure");
  await editor.button("Others hold every place of attack").click();
  await alert(3);
  await expect(log).toContainText("alarm is sent to the squad with #7");
  await expect(editor.node("to fight")).toHaveAttribute("data-mark", "success");
  await expect(editor.node("state fight")).toHaveAttribute("data-mark", "running");

  await editor.button("Save as scenario").click();
  await editor.writeAs("run.test.json");
  expect(editor.run("test", "run.test.json")).toContain("1 passed, 0 failed");
  const scenario = JSON.parse(editor.read("run.test.json"));
  expect(scenario).toMatchObject({
    claims: { attack: "FS" },
    signals: { 3: [{ name: "seen", value: { entity: 7 } }] },
  });
  expect(scenario.expect[3]).toMatchObject({ states: ["fight"], sent: ["alarm"] });
});

test("a recording shows the state that the agent is in, and why", async ({ editor, page }) => {
  editor.write("guard.bt", GUARD);
  editor.run("run", "guard.bt", "--ticks", "4", "--signal", "2:seen=#7", "--record", "guard.rec");
  await editor.open({}, ["guard.rec"]);
  await expect(editor.node("state patrol")).toHaveAttribute("data-mark", "running");
  await page.getByRole("slider", { name: "All ticks" }).fill("2");
  await expect(editor.node("to fight")).toHaveAttribute("data-mark", "success");
  await expect(editor.node("state patrol")).toHaveAttribute("data-mark", "aborted");
  await expect(editor.node("state fight")).toHaveAttribute("data-mark", "running");
  await expect(page.getByRole("group", { name: "Why", exact: true })).toContainText("fight");
});
