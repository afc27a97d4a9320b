// The debugger's buttons, each of which runs a command.

import { set } from "./dom.js";
import { mountHistoryPanel } from "./history-panel.js";

/** @import { App } from "../app.js" */

/**
 * Mounts those under the picture, and returns the two that sit among the editor's.
 * @param {App} app
 * @param {(name: string, sign: string, style?: string) => HTMLElement} button
 * @param {(element: HTMLElement, sign: string, name: string) => void} relabel
 */
export function debugButtons(app, button, relabel) {
  const { debug, overlay } = app;
  const { history, crowd } = debug;
  const [debugIt, follow] = [button("Debug", "bug", "plain"), button("Follow what runs", "follow")];
  const [hold, live, all, heat, keep] = [
    button("Pause or resume", "pause", "primary hold"),
    button("Live", "live", "plain live"),
    button("Crowd", "crowd", "plain brief"),
    button("Heat map", "heat", "plain brief"),
    button("Save as recording", "download"),
  ];
  mountHistoryPanel(app, [hold, button("Step back", "back"), button("Step", "step")], [live, all, heat, keep]);

  const update = () => {
    const isHeld = debug.isLive ? debug.sight?.isPaused : !history.isPlaying;
    relabel(hold, isHeld ? "action" : "pause", !isHeld ? "Pause" : debug.isLive ? "Resume" : "Play");
    relabel(live, "live", history.tick === undefined ? "Live" : "Back to live");
    set(debugIt, { "aria-pressed": debug.isOn, "data-games": debug.games.length > 0 });
    set(hold, { disabled: debug.isLive && !debug.sight?.isRunning });
    const hasEnded = !debug.sight?.isRunning || debug.sight.isGone;
    set(live, { hidden: !debug.isLive || hasEnded, "aria-pressed": history.tick === undefined });
    set(all, { hidden: !debug.isLive, "aria-pressed": crowd.isShown });
    set(heat, { "aria-pressed": Boolean(history.heat) });
    set(keep, { hidden: !debug.isLive, disabled: history.last < 0 });
    set(follow, { hidden: !debug.subject, "aria-pressed": overlay.isFollowing });
  };
  for (const signal of [debug.onChange, history.onChange, crowd.onChange, overlay.onChange]) signal.listen(update);
  update();
  return { debugIt, follow };
}
