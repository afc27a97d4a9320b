/** Makes a function that starts each piece of work only when the one before has ended. */
export function takeTurns() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @template T @param {() => Promise<T>} work */
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
