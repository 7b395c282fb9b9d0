import { setTimeout as sleep } from "node:timers/promises";
import type { Readiness } from "../../schemas/monitoring.ts";
import type { Store } from "../../core/base/store.ts";
import type { Workspace } from "../../core/base/workspace.ts";
import { serveEndpoints, type Address } from "./endpoints.ts";
import { Metrics } from "./metrics.ts";

const PATIENCE_MILLISECONDS = 2000;

export interface MonitorOptions {
  address: Address;
  slots: number | undefined;
  /** Fires when the worker begins to drain. */
  stopping: AbortSignal;
}

export interface Monitor {
  url: string;
  /** Work is counted only if it is done in this one. */
  workspace: Workspace;
  /** Says that the worker polls, and how to ask whether its server still answers. */
  markPolling(askTemporal: () => Promise<unknown>): void;
  close(): Promise<void>;
}

/** Serves a worker's health and metrics. */
export async function startMonitor(
  workspace: Workspace,
  { address, slots, stopping }: MonitorOptions,
): Promise<Monitor> {
  const metrics = new Metrics(slots);
  let metered: Promise<Store> | undefined;
  const probeStore = probeOf(async () => (await workspace.store()).revision());
  let probeTemporal: (() => Promise<boolean>) | undefined;

  async function readiness(): Promise<Readiness> {
    const [store, temporal = false] = await Promise.all([probeStore(), probeTemporal?.()]);
    const working = probeTemporal ? "polling" : "starting";
    const state = stopping.aborted ? "draining" : working;
    return { ready: state === "polling" && store && temporal, state, store, temporal };
  }

  return {
    ...(await serveEndpoints(address, { readiness, registry: metrics.registry })),
    workspace: {
      ...workspace,
      store: () => (metered ??= workspace.store().then((store) => metrics.meter(store))),
    },
    markPolling(askTemporal) {
      probeTemporal = probeOf(askTemporal);
    },
  };
}

/** Whether a service answers in time. A question that hangs is shared, so that none pile up. */
function probeOf(ask: () => Promise<unknown>): () => Promise<boolean> {
  let asking: Promise<boolean> | undefined;
  return () => {
    asking ??= ask()
      .then(
        () => true,
        () => false,
      )
      .finally(() => (asking = undefined));
    return Promise.race([asking, sleep(PATIENCE_MILLISECONDS, false, { ref: false })]);
  };
}
