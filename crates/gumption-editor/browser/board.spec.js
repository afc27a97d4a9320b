import { expect } from "@playwright/test";
import { example, test } from "./editor.js";

/** For `examples/quarry.rs`. */
const QUARRY = `tree miner
  selector
    sequence
      find_work!
      work
    wait 100ms

tree lookout
  key $post entity shared
  key $worry entity
  key $route
  key $tired bool initial=false
  selector
    sequence
      check $tired
      receive relief
    claim watch slots=2 of=$post
      running @watching
    running @resting

tree dig face
  sequence
    enter! $face
    running

tree survey plot
  running

tree blast face
  running
`;
const PIT = "<img src=x onerror=fail()> `Pit`";
const COLONY = example("crates/gumption-demos/trees/colony.bt");

const standing = (page) => page.getByRole("status", { name: "Game" });
const rows = (page, list) => page.getByRole("list", { name: list, exact: true }).getByRole("listitem");
const tab = (page, name) => page.getByRole("tab", { name, exact: true }).click();
const keys = (page) => page.getByRole("table", { name: "Blackboard" });

async function attachToQuarry(editor, surveys = 3) {
  await editor.open({ "quarry.bt": QUARRY });
  await editor.quarry("quarry.bt", `${surveys}`);
  await editor.button("Debug").click();
}

test("each stuck request is traced to its reason and its worker", async ({ editor, page }) => {
  await attachToQuarry(editor);
  await tab(page, "Jobs");
  await expect(rows(page, "Requests")).toHaveText([
    /^dig Grim Hollow #1.*put off: <i>flooded<\/i>failed.* by (Ada|<b>Bo<\/b>)/,
    /^dig Far Ledge #3waiting: refused by (Ada|<b>Bo<\/b>)/,
    `blast ${PIT} #4waiting: nobody has a job that serves it`,
    "dig North Face #2taken by <b>Bo</b>",
    "survey 1 #5taken by Cy",
    "survey 2 #6waiting",
    "survey 3 #7waiting",
  ]);
  await expect(rows(page, "Reservations")).toHaveText(["North Faceclaimed by <b>Bo</b> for dig North Face"]);
  await expect(page.locator(".board :is(img, i, [role=listitem] b)")).toHaveCount(0);

  await page.getByRole("button", { name: "1 reserved" }).click();
  await expect(rows(page, "Requests")).toHaveCount(0);
  await expect(rows(page, "Reservations")).toHaveCount(1);
  await page.getByRole("button", { name: "2 taken" }).click();
  await expect(rows(page, "Requests")).toHaveCount(2);
  await rows(page, "Requests").getByRole("button", { name: "Cy" }).click();
  await expect(standing(page)).toContainText("Cy");
});

test("a board of 100,000 requests is listed in part, and searched whole while the game is paused", async ({
  editor,
  page,
}) => {
  await attachToQuarry(editor, 100_000);
  await tab(page, "Jobs");
  await expect(rows(page, "Requests")).toHaveCount(60);
  await expect(page.getByText("Search to find 99,944 more.")).toBeVisible();
  await editor.button("Pause").click();
  await expect(standing(page)).toContainText("Paused");
  await expect(page.getByRole("button", { name: "3 stuck" })).toBeVisible();
  await page.getByLabel("Find a request").fill("SURVEY 99999");
  await expect(rows(page, "Requests")).toHaveText(["survey 99999 #100003waiting"]);
  await page.getByLabel("Find a request").fill("flooded");
  await expect(rows(page, "Requests")).toHaveText([/^dig Grim Hollow/]);
});

test("the colony's walls wait for material, and a click turns to who tried", async ({ editor, page }) => {
  // Quick builders and a slow woodcutter, so that the planks run out soon and for good.
  editor.write("colony.bt", COLONY.replace(/[49]00ms/g, "1ms").replace("$site 7s", "$site 1h"));
  await editor.visit(await editor.demo("colony", "--trees", "."));
  await tab(page, "Jobs");
  await page.getByLabel("Find a request").fill("no material");
  const stuck = rows(page, "Requests").first();
  await expect(stuck).toHaveText(/^build \d+,\d+ #\d+.*put off: no material/, { timeout: 80_000 });
  await editor.button("Pause").click();
  await expect(standing(page)).toContainText("Paused");
  const worker = stuck.locator(".detail").getByRole("button");
  await worker.click();
  await expect(worker).toHaveAttribute("aria-current", "true");
  await expect(standing(page)).toContainText(await worker.textContent());
});

test("a claim shows its holders, and a squad its keys and signals", async ({ editor, page }) => {
  await attachToQuarry(editor);
  await tab(page, "Squads");
  const squad = rows(page, "Squads");
  await expect(squad.locator("> div")).toHaveText([
    "Dot's squad",
    "Dot, Eve and Fin",
    "claim watch of Old Tower: 2 of 2 held by Dot and Eve",
    "$post Old Tower",
  ]);
  await expect(rows(page, "Waiting signals")).toHaveText(
    ["Dot", "Eve", "Fin"].map((name) => new RegExp(`^${name}relief with Grim Hollow for \\d`)),
  );
  await squad.locator(".claim").getByRole("button", { name: "Eve" }).click();
  await expect(standing(page)).toContainText("Eve");
  await page.getByLabel("Find a squad").fill("relief fin");
  await expect(rows(page, "Waiting signals")).toHaveCount(1);
  await expect(squad).toHaveCount(0);
});

test("the guards of the stealth demo show who holds a claim", async ({ editor, page }) => {
  // They claim their rounds, so that nobody has to wait for a fight.
  const rounds = "          claim rounds slots=3\n            run rounds\n";
  editor.write(
    "stealth.bt",
    example("crates/gumption-demos/trees/stealth.bt").replace("          run rounds\n", rounds),
  );
  await editor.visit(await editor.demo("stealth", "--trees", "."));
  await tab(page, "Squads");
  await expect(rows(page, "Squads")).toHaveText([/^The west squadAda, Bo, Cy and Dot/, /^The east squad/]);
  await expect(page.locator(".board .claim").first()).toHaveText(
    /^claim \w+.* held by (Ada|Bo|Cy|Dot|Eve|Fin|Gus|Hal)/,
  );
});

test("keys and reasons have the game's names, as text, and so has a saved recording", async ({ editor, page }) => {
  await attachToQuarry(editor);
  await page.getByRole("option", { name: /^Fin/ }).click();
  const isNamed = async () => {
    await expect(keys(page).getByRole("cell")).toHaveText(["Old Tower", "a route of 7 steps", "false", PIT]);
    await expect(page.getByRole("group", { name: "Why", exact: true })).toContainText("held by Dot and Eve");
    await expect(page.locator("#debugger img")).toHaveCount(0);
  };
  await isNamed();
  await editor.button("Save as recording").click();
  await editor.writeAs("fin.rec");
  expect(editor.run("why", "fin.rec")).toContain("held by Dot and Eve");
  await editor.button("Debug something else").click();
  await page.getByRole("button", { name: "fin.rec" }).click();
  await expect(standing(page)).toContainText("Recording");
  await page.getByRole("slider", { name: "All ticks" }).press("End");
  await isNamed();
});

test("the overworld's parties head for places that have names", async ({ editor, page }) => {
  await editor.visit(await editor.demo("overworld"));
  await expect(keys(page)).toContainText(/a path of \d+ tiles/);
  await expect(keys(page)).toContainText(/\$target.*[A-Z][a-z]+/);
  await expect(keys(page)).not.toContainText(/#\d|an object/);
});
