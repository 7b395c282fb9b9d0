const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

const cleanups = new Set<() => void>();

/** Runs `cleanup` if the process ends before the returned function is called. */
export function onExit(cleanup: () => void): () => void {
  if (cleanups.size === 0) {
    process.on("exit", cleanUp);
    // First in line, so that listeners added with `once` are still there to be counted.
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  }
  cleanups.add(cleanup);
  return () => {
    cleanups.delete(cleanup);
    if (cleanups.size === 0) stopListening();
  };
}

function cleanUp(): void {
  for (const cleanup of cleanups) cleanup();
}

/** A program that listens for the signal decides for itself when to end. Any other dies of it. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  cleanUp();
  stopListening();
  process.kill(process.pid, signal);
}

function stopListening(): void {
  process.off("exit", cleanUp);
  for (const signal of SIGNALS) process.off(signal, onSignal);
}
