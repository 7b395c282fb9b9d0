import type { LogLevel, LogMetadata, Logger as SdkLogger } from "@temporalio/common";
import type * as WorkerSdk from "@temporalio/worker";
import type { Logger } from "../../core/system/log.ts";

/** The SDK has one runtime for the process, so its logs go to the newest session's log. */
let destination: Logger | undefined;

/** Loads the worker half of the SDK, with its logs kept off the terminal. */
export async function loadWorkerSdk(log: Logger): Promise<typeof WorkerSdk> {
  const sdk = await import("@temporalio/worker");
  const isFirstUse = !destination;
  destination = log;
  if (!isFirstUse) return sdk;
  try {
    sdk.Runtime.install({
      logger: forwardingLogger(),
      telemetryOptions: { logging: { filter: { core: "WARN", other: "WARN" }, forward: {} } },
      // What a signal means is for the command to decide.
      shutdownSignals: [],
    });
  } catch (error) {
    // A program that uses groundseal as a library may have a runtime already, and keeps it.
    if (!(error instanceof sdk.IllegalStateError)) throw error;
  }
  return sdk;
}

function forwardingLogger(): SdkLogger {
  const log = (level: LogLevel, message: string, meta: LogMetadata = {}): void => {
    const { error, ...fields } = meta as Record<string, unknown>;
    destination?.[level.toLowerCase() as Lowercase<LogLevel>]({ ...fields, err: error }, message);
  };
  return {
    log,
    trace: (message, meta) => log("TRACE", message, meta),
    debug: (message, meta) => log("DEBUG", message, meta),
    info: (message, meta) => log("INFO", message, meta),
    warn: (message, meta) => log("WARN", message, meta),
    error: (message, meta) => log("ERROR", message, meta),
  };
}
