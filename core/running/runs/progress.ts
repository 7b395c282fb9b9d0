import type { Store } from "../../base/store.ts";
import { dollars, plural } from "../../base/values.ts";

const PROGRESS_MILLISECONDS = 500;

export interface Progress {
  done: number;
  total: number;
  faults: number;
  usd: number;
  unpricedCalls: number;
  seconds: number;
}

/** Counts from now on. It reads the store, so it does not matter which worker makes the runs. */
export async function measureProgress(
  store: Store,
  dataset: string,
  total: number,
): Promise<() => Promise<Progress>> {
  const read = async (): Promise<Omit<Progress, "total">> => {
    const { counted, faults } = await store.countOutcomes(dataset);
    return { done: counted, faults, ...(await store.spending()), seconds: Date.now() / 1000 };
  };
  const first = await read();
  return async () => {
    const now = await read();
    return {
      total,
      done: Math.min(total, now.done - first.done),
      faults: now.faults - first.faults,
      usd: now.usd - first.usd,
      unpricedCalls: now.unpricedCalls - first.unpricedCalls,
      seconds: now.seconds - first.seconds,
    };
  };
}

/** Shows the progress until the runs are done, or the returned function is called. */
export function showProgress(
  measure: () => Promise<Progress>,
  show: (text: string) => void,
): () => void {
  let isShown = true;
  const tick = async (): Promise<void> => {
    const progress = await measure();
    if (isShown && progress.done < progress.total) show(describeProgress(progress));
  };
  const timer = setInterval(() => void tick().catch(() => undefined), PROGRESS_MILLISECONDS);
  return () => {
    isShown = false;
    clearInterval(timer);
  };
}

function describeProgress(progress: Progress): string {
  const { done, total, faults, seconds } = progress;
  return [
    `Running: ${done.toLocaleString("en-US")} of ${plural(total, "run")}`,
    faults > 0 && plural(faults, "fault"),
    `${describeSpend(progress)} spent`,
    done > 0 && `about ${duration(((total - done) * seconds) / done)} left`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function describeSpend({
  usd,
  unpricedCalls,
}: Pick<Progress, "usd" | "unpricedCalls">): string {
  if (unpricedCalls === 0) return dollars(usd);
  return `${dollars(usd)} and ${plural(unpricedCalls, "call")} of unknown price`;
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
