import type { Limits } from "../../../schemas/plan.ts";
import type { Outage } from "../models/failure.ts";
import type { SpoiledReply } from "../models/proxy.ts";
import { plural } from "../../base/values.ts";

export type FailureCause =
  "time" | "output" | "queries" | "crash" | "no-answer" | "refusal" | "abandoned";
export type FaultCause =
  "provider" | "connection" | "engine" | "start" | "version" | "worker" | "paused";

/** How a run ended. Only the harness's own observations make a fault, never an agent's word. */
export type Ending = { log?: string } & (
  | { outcome: "answered"; output: string }
  | { outcome: "agent-failure"; cause: FailureCause; reason: string; output?: string }
  | ({ outcome: "harness-fault"; cause: FaultCause } & Omit<Outage, "kind" | "cause">)
);

/** What the gateway saw for itself. */
interface Observations {
  /** Why the gateway stopped the run, if it did. */
  stop: Ending | undefined;
  /** A provider's failure that no later call made good. */
  outage: Outage | undefined;
  /** What was wrong with the last reply that a command had from a model. */
  spoiled?: SpoiledReply;
  /** What the gateway did to its model calls. */
  remarks?: readonly string[];
  submitted: string | undefined;
  /** For how long the whole machine stood still. */
  pausedSeconds: number;
}

/** Decides how a run ended. `reported` comes from the code that ran the agent, never from the agent. */
export function decideEnding(reported: Ending, seen: Observations, limits: Limits): Ending {
  const ending = afterReply(seen.stop ?? withAnswer(reported, seen.submitted, limits), seen);
  const decided: Ending =
    seen.outage && anOutageExplains(ending) ? outageFault(seen.outage) : unlessPaused(ending, seen);
  const log = [reported.log, ...(seen.remarks ?? [])].filter(Boolean).join("\n");
  return log ? { ...decided, log } : decided;
}

/** Whatever a command prints after a refused or endless reply is made of half an answer, or none. */
function afterReply(ending: Ending, { spoiled }: Observations): Ending {
  if (!spoiled) return ending;
  const { kind, reason } = spoiled;
  if (kind === "refused") return { outcome: "agent-failure", cause: "refusal", reason };
  if (ending.outcome === "harness-fault") return ending;
  if (kind === "endless") return { outcome: "agent-failure", cause: "output", reason };
  const isLate = ending.outcome === "agent-failure" && ending.cause === "time";
  return isLate ? { ...ending, reason: `${ending.reason} ${reason}` } : ending;
}

/** A pause uses up the time, and breaks connections and the agent's own timeouts. */
function unlessPaused(ending: Ending, { pausedSeconds }: Observations): Ending {
  if (pausedSeconds === 0 || !mayBeHarnessDoing(ending)) return ending;
  const reason = `The machine stood still for ${Math.round(pausedSeconds)} s during the run.`;
  return harnessFault("paused", reason);
}

export function harnessFault(cause: FaultCause, reason: string): Ending {
  return { outcome: "harness-fault", cause, reason };
}

export function outageFault({ cause, reason, retryAfterSeconds, waitedSeconds }: Outage): Ending {
  return { outcome: "harness-fault", cause, reason, retryAfterSeconds, waitedSeconds };
}

function withAnswer(reported: Ending, submitted: string | undefined, limits: Limits): Ending {
  const endedCleanly = reported.outcome === "answered" || reported.cause === "no-answer";
  if (!endedCleanly) return reported;
  const output = submitted ?? (reported.outcome === "answered" ? reported.output : undefined);
  if (output === undefined) return reported;
  if (Buffer.byteLength(output) > limits.outputBytes) return pastLimit("output", limits);
  if (output.trim() !== "") return { outcome: "answered", output };
  return { outcome: "agent-failure", cause: "no-answer", reason: "It gave no answer." };
}

/** Without its model an agent may crash, wait or guess. It need not query or write too much. */
function anOutageExplains(ending: Ending): boolean {
  return ending.outcome === "answered" || mayBeHarnessDoing(ending);
}

/** A failure that a missing model or a hung tool could have brought about. */
export function mayBeHarnessDoing(ending: Ending): boolean {
  return (
    ending.outcome === "agent-failure" && !["queries", "output", "refusal"].includes(ending.cause)
  );
}

export function pastLimit(
  cause: "time" | "queries" | "output",
  limits: Limits,
): Extract<Ending, { outcome: "agent-failure" }> {
  const limit = {
    time: plural(limits.seconds, "second"),
    queries: plural(limits.queries, "query", "queries"),
    output: `${plural(limits.outputBytes, "byte")} of output`,
  }[cause];
  return { outcome: "agent-failure", cause, reason: `It went past the limit of ${limit}.` };
}
