import type { Socket } from "node:net";
import type { Action } from "../../../schemas/action.ts";
import type { Assignment } from "../../../schemas/assignment.ts";
import type { Pace } from "../../../schemas/environment.ts";
import type { Limits } from "../../../schemas/plan.ts";
import type { CallRemarks, ModelCall, Step, ToolCall } from "../../../schemas/transcript.ts";
import type { EvidenceView } from "../../environments/evidence.ts";
import type { Tool } from "../models/conversation.ts";
import type { Model } from "../models/model.ts";
import type { Patience } from "../models/retry.ts";
import type { Ending } from "./ending.ts";

export type UnstampedStep = Omit<ToolCall, "at"> | Omit<ModelCall, "at">;

/** What one run is given, and what bounds it. */
export interface RunConditions {
  input: string;
  clock: string | undefined;
  limits: Limits;
  actions: readonly Action[];
  tools?: readonly TaskTool[];
  /** Absent if the environment has no tables. */
  evidence: EvidenceView | undefined;
  /** Runs with the same key share the pace. */
  pace: Pace & { key: string };
  models: readonly Model[];
  /** How long a model call waits out an outage. By default, it gets only a few attempts. */
  outageSeconds?: number;
  /** The agent could pause this process itself, so a pause excuses no failure. */
  ignoresPauses?: boolean;
  /** Cancels the run. A cancelled run has no ending. */
  signal?: AbortSignal;
  onStep?: (step: Step) => void;
}

/** A tool that one task brings. It throws only if the engine fails. */
export interface TaskTool extends Tool {
  /** Later calls are refused, and the run goes on. */
  maxCalls?: number;
  /** Its calls count towards the limit on queries. */
  isQuery?: boolean;
  use(input: ToolCall["input"], signal: AbortSignal): ToolReply | Promise<ToolReply>;
}

export type ToolReply = Pick<ToolCall, "result" | "error"> & CallRemarks;

/** An agent's way to the tools and models during one run. Whatever passes it is recorded. */
export interface AgentSession {
  readonly assignment: Assignment;
  readonly tools: readonly Tool[];
  /** The names of those whose calls count as queries. */
  readonly queryTools: readonly string[];
  /** Fires when the run must stop: out of time, cancelled, or ended by what the gateway saw. */
  readonly signal: AbortSignal;
  /** For an agent in this process. Others reach the same function over HTTP or MCP. */
  call(tool: string, input: unknown): Promise<ToolReply>;
  /** Records a step that was made in this process or told by a service, and stamps its time. */
  record(step: UnstampedStep): void;
  /** The answer that came through `submit`, if one did. */
  submitted(): string | undefined;
  /** Resolves with that answer as it comes. */
  readonly submission: Promise<string>;
  /** Stops the run's clock during a wait that is the harness's doing. */
  readonly offClock: <Value>(wait: () => Promise<Value>) => Promise<Value>;
  /** How its model calls wait for their turn, and through an outage. */
  readonly patience: Patience;
  /** Serves a connection that was made in a sandbox's own network. */
  readonly accept: (connection: Socket) => void;
}

export interface FinishedRun {
  ending: Ending;
  steps: Step[];
  seconds: number;
}

export interface Gateway {
  /**
   * Opens a session, lets `agent` use it, and closes it. The gateway's own observations
   * (limits, outages) outrank the ending that `agent` returns.
   */
  withSession(
    conditions: RunConditions,
    agent: (session: AgentSession) => Promise<Ending>,
  ): Promise<FinishedRun>;
  close(): Promise<void>;
}

export function gatewayAddress(url: string, token: string): Assignment["gateway"] {
  return { url, mcp: `${url}/mcp`, token };
}

export function modelUrl(gatewayUrl: string, alias: string): string {
  return `${gatewayUrl}/models/${encodeURIComponent(alias)}`;
}
