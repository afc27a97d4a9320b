// What the user is told for as long as it holds: that the disk, another tab or the server disagrees with the page.

import { split, trace } from "../text/lines.js";
import { showDialog, showPrompt } from "./dialogs.js";
import { counted, html, part, prose, refill } from "./dom.js";
import { pickFile } from "./file-dialogs.js";

/** @import { App } from "../app.js" */
/** @typedef {{ tone: string, text: string, buttons?: Record<string, () => unknown> }} Banner */

/** As many characters as browsers take in an address, with some to spare. */
const LONGEST_ADDRESS = 1_000_000;

/** @param {App} app */
export function mountBanners(app) {
  const { files, doc } = app;
  /** @type {Banner[]} */
  let banners = [];
  const keyOf = (/** @type {Banner} */ { text, buttons = {} }) => `${text} ${Object.keys(buttons)}`;
  const make = (/** @type {Banner} */ banner) => {
    // A banner outlives the state that it was made from, so its buttons ask for the latest.
    const press = (/** @type {string} */ label) =>
      banners.find((now) => keyOf(now) === keyOf(banner))?.buttons?.[label]();
    const button = (/** @type {string} */ label) =>
      html("button", { class: "plain", click: () => press(label) }, label);
    const buttons = Object.keys(banner.buttons ?? {}).map(button);
    return html("div", { class: `banner ${banner.tone}` }, html("span", {}, ...prose(banner.text)), ...buttons);
  };
  const show = () => {
    banners = [...aboutTheServer(app), ...aboutTheFile(app), ...aboutOtherTabs(app)].filter((banner) => !!banner);
    refill(part("banners"), banners, keyOf, make);
  };
  files.onChange.listen(show);
  doc.onBusy.listen(show);
}

/** @param {App} app @returns {(Banner | false)[]} */
function aboutTheServer(app) {
  const { files, doc } = app;
  const trouble = files.trouble ?? doc.trouble?.message;
  const waiting = doc.trouble ? doc.waiting : 0;
  return [
    trouble !== undefined &&
      (files.isServerAway || doc.trouble?.isUnreachable
        ? {
            tone: "error",
            text: `${trouble} Your work stays here, and the page goes on once its server is started again.`,
            buttons: { "Give its address": () => askForAddress(app) },
          }
        : { tone: "error", text: trouble }),
    waiting > 0 && {
      tone: "warning",
      text: `${counted(waiting, "command")} will be carried out when the picture is back. The text can be edited now.`,
      buttons: { "Drop them": () => doc.dropWaiting() },
    },
    files.manifestTrouble !== undefined && {
      tone: "error",
      text: `${files.manifestTrouble}. Until it is mended, tasks are neither offered nor checked.`,
    },
    !files.backups.isComplete && {
      tone: "warning",
      text: "The browser cannot keep your unsaved work, so save it before you leave.",
    },
  ];
}

/** @param {App} app @returns {(Banner | false)[]} */
function aboutTheFile(app) {
  const { files, doc } = app;
  const { path, base, clash, isLoose } = doc.buffer;
  const showLosses = () =>
    showDialog(
      "Problems in the original",
      "form",
      base.losses.map((loss) => html("p", {}, ...prose(loss))),
    );
  return [
    base.version === null &&
      base.text !== "" &&
      !clash && {
        tone: "warning",
        text: `${path} has been moved or deleted. Its text stays here, and you can save it.`,
        buttons: { "Open another": () => pickFile(app) },
      },
    clash !== undefined && {
      tone: "warning",
      text: `${path} has changed on disk, and you have unsaved changes. Undo brings back the version that you leave.`,
      buttons: {
        Compare: () => compare("On disk", clash.text, doc.text),
        "Keep mine": () => files.settle("mine"),
        "Take the disk's": () => files.settle("theirs"),
      },
    },
    base.isConverted && {
      tone: "note",
      text: isLoose
        ? "This is the tree as it ran, without its comments. Saving makes a new file of it."
        : `${path} is shown as \`.bt\` text. Save it as that, or export it.`,
      buttons:
        base.losses.length > 0 ? { [`${counted(base.losses.length, "problem")} in the original`]: showLosses } : {},
    },
  ];
}

/** One at a time, those of closed tabs first. @param {App} app @returns {Banner[]} */
function aboutOtherTabs({ files, doc }) {
  const versions = files.otherVersions(doc.path);
  const entry = versions.find(({ isOpen }) => !isOpen) ?? versions[0];
  if (!entry) return [];
  const buttons = {
    "Show them": () => compare("The other tab's", entry.backup.text ?? "", doc.text),
    "Take them": () => files.takeVersion(entry),
  };
  if (entry.isOpen) return [{ tone: "note", text: `Another tab has unsaved changes to ${doc.path}.`, buttons }];
  const text = `A tab that was closed had unsaved changes to ${doc.path}. Undo brings back the version that you leave.`;
  return [{ tone: "warning", text, buttons: { ...buttons, "Leave them": () => files.dropVersion(entry) } }];
}

/** For a server that opened no tab, or that is on another port, which this page may not call. @param {App} app */
function askForAddress({ files, doc }) {
  const help = "Paste the address that the server has printed. Your unsaved work goes along.";
  showPrompt(
    { title: "The server's new address", label: "Address", value: "", action: "Go on there", help },
    async (typed) => {
      const found = /http:\/\/(127\.0\.0\.1|localhost):\d+\/\w+\//.exec(typed);
      if (!found) return "That is not an address that gumption prints.";
      const address = new URL(found[0]);
      if (address.origin === location.origin)
        return (await files.reconnection.follow(address.pathname)) ? undefined : `${files.root} is not served there.`;
      const whole = `${address}?${new URLSearchParams({ file: doc.path })}${files.backups.pack(files.unsaved)}`;
      if (whole.length > LONGEST_ADDRESS)
        return `There is too much unsaved work to take to another port. Start the server with \`--port ${location.port}\`.`;
      return void open(whole, "_blank", "noopener");
    },
  );
}

/** Side by side, with the lines marked that the other lacks. @param {string} whose @param {string} theirs @param {string} mine */
function compare(whose, theirs, mine) {
  /** @param {string} title @param {string} text @param {string} other */
  const column = (title, text, other) => {
    const others = split(other);
    const lines = trace(text, other).map(({ text, from = 0 }) =>
      html("div", { class: others[from - 1]?.text === text ? undefined : "differs" }, text || " "),
    );
    return html("section", { "aria-label": title }, html("h3", {}, title), html("pre", {}, ...lines));
  };
  showDialog("Two versions", "compare", [html("div", {}, column(whose, theirs, mine), column("Mine", mine, theirs))]);
  document.querySelector(".differs")?.scrollIntoView({ block: "center" });
}
