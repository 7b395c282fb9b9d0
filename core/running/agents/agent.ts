import type { Variant } from "../../../schemas/run.ts";
import type { AgentSession } from "../gateway/session.ts";
import type { Ending } from "../gateway/ending.ts";
import type { Model } from "../models/model.ts";

/** A variant that is ready to run. Its hash covers exactly the bytes that its runs use. */
export interface Agent {
  readonly variant: Variant;
  /** The models that it may call. */
  readonly models: readonly Model[];
  /** Those who get to see what it sees: its models' providers, or what an HTTP agent declares. */
  readonly providers: readonly string[];
  /** The datasets that it runs on. By default, all. */
  readonly datasets?: readonly string[];
  /** Set if it could pause this process itself, so that a pause excuses no failure. */
  readonly ignoresPauses?: boolean;
  /** Must pass before a batch. Throws one clear error. */
  preflight(): Promise<void>;
  /**
   * Stops soon after `session.signal` fires. Throws only what no retry could cure, such as a wrong key.
   */
  run(session: AgentSession): Promise<Ending>;
}
