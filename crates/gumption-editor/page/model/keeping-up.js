import { ServerError } from "./server.js";

/**
 * Makes a function that has `work` run once more, but never twice at a time, so that a view keeps up with a server of
 * any speed. That the server cannot answer is for the document to report.
 * @param {() => Promise<void>} work
 */
export function keepingUp(work) {
  let isWanted = false;
  /** @type {Promise<void> | undefined} */
  let running;
  const run = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
    } finally {
      running = undefined;
    }
  };
  return () => {
    isWanted = true;
    return (running ??= run());
  };
}
