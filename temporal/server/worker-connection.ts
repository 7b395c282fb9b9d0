import type { LogLevel, LogMetadata, Logger as SdkLogger } from "@temporalio/common";
import type * as WorkerSdk from "@temporalio/worker";
import pRetry from "p-retry";
import { GroundsealError } from "../../core/base/errors.ts";
import type { Logger } from "../../core/base/system.ts";
import type { Endpoint } from "./endpoint.ts";

/** The SDK connects only once, and the server may just then be starting again. */
const PATIENCE = { retries: 30, minTimeout: 100, maxTimeout: 1000 };

/** The SDK has one runtime for the process, so its logs go to the newest session's log. */
let destination: Logger | undefined;

/**
 * Opens a worker's connection, with the SDK's logs kept off the terminal. The runtime is installed
 * no earlier, because it keeps the process alive until its last connection closes.
 */
export async function connectWorker(
  { options }: Endpoint,
  log: Logger,
): Promise<WorkerSdk.NativeConnection> {
  const sdk = await import("@temporalio/worker");
  if (!destination) installRuntime(sdk);
  destination = log;
  const { address, tls, apiKey, metadata } = options;
  try {
    return await pRetry(() => sdk.NativeConnection.connect({ address, tls, apiKey, metadata }), {
      ...PATIENCE,
      shouldRetry: isUnreachable,
    });
  } catch (error) {
    if (!isUnreachable(error)) throw error;
    throw new GroundsealError(
      "temporal-unavailable",
      `The worker cannot reach the Temporal server at ${address}: ${error.message}`,
      "Repeat the command when the server is back. `groundseal doctor` checks it.",
    );
  }
}

/** By its name, since the SDK means the class for its own use. */
function isUnreachable(error: unknown): error is Error {
  return error instanceof Error && error.name === "TransportError";
}

function installRuntime(sdk: typeof WorkerSdk): void {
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
