/** Whether Jest is watching and runs its tests in this process. Workers start afresh for each run. */
export function isWatchingInBand(): boolean {
  const isWorker = process.send !== undefined;
  return !isWorker && process.argv.some((flag) => /^--watch(?!man)/.test(flag));
}
