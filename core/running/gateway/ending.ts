export type FailureCause = "time" | "output" | "queries" | "crash" | "no-answer";
export type FaultCause = "provider" | "connection" | "engine" | "start" | "version" | "worker";

/** How a run ended. Only the harness's own observations make a fault, never an agent's word. */
export type Ending = { log?: string } & (
  | { outcome: "answered"; output: string }
  | { outcome: "agent-failure"; cause: FailureCause; reason: string; output?: string }
  | { outcome: "harness-fault"; cause: FaultCause; reason: string; retryAfterSeconds?: number }
);
