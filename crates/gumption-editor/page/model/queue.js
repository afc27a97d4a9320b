/** Makes a function that starts each piece of work only when the one before has ended. */
export function serialQueue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @template T @param {() => Promise<T>} work */
  return async (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    // `result` counts as handled by now. The caller gets a promise of its own, whose failure is told if it is dropped.
    return await result;
  };
}
