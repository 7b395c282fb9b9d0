import type { Connection } from "@temporalio/client";
import type { NativeConnection } from "@temporalio/worker";
import { lazyConnection } from "./server/client-connection.ts";
import { configuredEndpoint, connectConfigured } from "./server/configured.ts";
import { localEndpoint, type Endpoint } from "./server/endpoint.ts";
import { leaseServer } from "./server/lease.ts";
import { connectWorker } from "./server/worker-connection.ts";
import type { TemporalOptions, TemporalSession } from "./session.ts";

export type { TemporalOptions, TemporalSession };

/** Connects to the configured server, or else to a local one that lives until the last `close`. */
export async function connectTemporal(options: TemporalOptions): Promise<TemporalSession> {
  const endpoint = await configuredEndpoint(options.settings);
  if (!endpoint) return connectLocal(options);
  return openSession(await connectConfigured(endpoint), endpoint, options);
}

async function connectLocal(options: TemporalOptions): Promise<TemporalSession> {
  const lease = await leaseServer(options);
  try {
    const endpoint = localEndpoint(lease.port);
    const session = await openSession(await lazyConnection(endpoint.options), endpoint, options);
    return { ...session, isLocal: true, close: () => session.close().finally(lease.release) };
  } catch (error) {
    await lease.release();
    throw error;
  }
}

async function openSession(
  connection: Connection,
  endpoint: Endpoint,
  { log, onNotice }: TemporalOptions,
): Promise<TemporalSession> {
  const [{ Client }, { openRetries }] = await Promise.all([
    import("@temporalio/client"),
    import("./retries.ts"),
  ]);
  const { namespace } = endpoint;
  const client = new Client({ connection, namespace });
  let native: Promise<NativeConnection> | undefined;
  let closing: Promise<void> | undefined;

  async function close(): Promise<void> {
    const results = await Promise.allSettled([
      native?.then((it) => it.close()),
      connection.close(),
    ]);
    for (const result of results) {
      if (result.status === "rejected") log.warn({ err: result.reason }, "Closing a connection");
    }
  }

  return {
    client,
    retries: openRetries(client, log, onNotice),
    namespace,
    isLocal: false,
    workerConnection: () => (native ??= connectWorker(endpoint, log)),
    close: () => (closing ??= close()),
  };
}
