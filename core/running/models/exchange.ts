import { fetchUnredirected } from "../../base/http.ts";
import { lostConnection, silence, type ProviderReply, type Outage } from "./failure.ts";
import { withoutKey, type Model } from "./model.ts";

/**
 * A `fetch` for one call of the SDK, and what it saw. The SDK's errors differ by provider and can
 * quote the key, so failures are judged from the wire instead.
 */
export interface Exchange {
  fetch: typeof fetch;
  requestBody: string;
  reply?: ProviderReply;
  outage?: Outage;
}

export function openExchange(model: Model, key: string | undefined, seconds: number): Exchange {
  const exchange: Exchange = {
    requestBody: "",
    async fetch(url, init = {}) {
      if (typeof init.body === "string") exchange.requestBody = init.body;
      const watchdog = startWatchdog(seconds, init.signal ?? undefined);
      try {
        const response = await fetchUnredirected(url, { ...init, signal: watchdog.signal });
        const { status, headers } = response;
        const body = withoutKey(await response.text(), key);
        exchange.reply = { status, headers, body };
        return new Response(body, { status, headers });
      } catch (error) {
        exchange.outage = watchdog.hasFired() ? silence(seconds) : lostConnection(model, error);
        throw error;
      } finally {
        watchdog.stop();
      }
    },
  };
  return exchange;
}

export interface Watchdog {
  /** Fires after the silence, or with the outer signal. */
  signal: AbortSignal;
  hasFired(): boolean;
  /** Something arrived, so the silence starts again. */
  reset(): void;
  stop(): void;
}

export function startWatchdog(seconds: number, outer?: AbortSignal): Watchdog {
  const silent = new AbortController();
  const timer = setTimeout(() => {
    silent.abort();
  }, seconds * 1000);
  return {
    signal: outer ? AbortSignal.any([outer, silent.signal]) : silent.signal,
    hasFired: () => silent.signal.aborted,
    reset: () => void timer.refresh(),
    stop: () => {
      clearTimeout(timer);
    },
  };
}
