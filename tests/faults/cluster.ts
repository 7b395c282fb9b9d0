import { pino } from "pino";
import { serverFiles } from "../../temporal/server/files.ts";
import { leaseServer } from "../../temporal/server/lease.ts";
import { killServers } from "../../temporal/server/processes.ts";
import { startPostgres } from "../support/postgres.ts";

/** The servers that a team shares. No command starts or restarts them. */
export interface Cluster {
  /** What leads a command or a worker to them. */
  env: NodeJS.ProcessEnv;
  /** Returns the way to start it again, or nothing if it was down already. */
  killPostgres(): Promise<(() => Promise<void>) | undefined>;
  /** It comes back by itself, as under a service manager. */
  killTemporal(): boolean;
  close(): Promise<void>;
}

export async function startCluster(stateFolder: string): Promise<Cluster> {
  const postgres = await startPostgres();
  const quiet = { log: pino({ level: "silent" }), onNotice: () => undefined };
  const temporal = await leaseServer({ stateFolder, settings: {}, ...quiet }).catch(
    (error: unknown) => postgres.cleanup().then(() => Promise.reject(error)),
  );
  let isUp = true;
  return {
    env: { GROUNDSEAL_STORE_URL: postgres.url, TEMPORAL_ADDRESS: `127.0.0.1:${temporal.port}` },
    async killPostgres() {
      if (!isUp) return undefined;
      isUp = false;
      await postgres.kill();
      let starting: Promise<void> | undefined;
      return () => (starting ??= postgres.start().then(() => void (isUp = true)));
    },
    killTemporal: () => killServers(serverFiles(stateFolder).database).length > 0,
    close: async () => void (await Promise.all([temporal.release(), postgres.cleanup()])),
  };
}
