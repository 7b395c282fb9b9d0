import type { Client } from "@temporalio/client";
import type { NativeConnection } from "@temporalio/worker";
import type { Logger } from "../core/base/system.ts";
import type { TemporalSettings } from "../schemas/settings.ts";
import type { Retries } from "./retries.ts";

export interface TemporalPlace {
  stateFolder: string;
  settings: TemporalSettings;
}

export interface TemporalOptions extends TemporalPlace {
  log: Logger;
  /** Gets what a person should hear of, such as an installation or a restart. */
  onNotice: (message: string) => void;
}

export interface TemporalSession {
  client: Client;
  retries: Retries;
  namespace: string;
  isLocal: boolean;
  /** One connection for all of this session's workers. Stop them before `close`. */
  workerConnection(): Promise<NativeConnection>;
  close(): Promise<void>;
}
