import type { Finding } from "../../../schemas/audit.ts";
import type { PlacedCase } from "../../dataset/loading/dataset.ts";
import type { EvidenceView } from "../../environments/engine/engine.ts";
import { GroundsealError } from "../../base/errors.ts";
import { samplingFor } from "../../grading/judges/load.ts";
import { callAndCharge } from "../../running/models/charged-call.ts";
import type { Tool, ToolOutcome } from "../../running/models/conversation.ts";
import type { Model } from "../../running/models/model.ts";
import { runToolLoop, type LoopEnd } from "../../running/models/tool-loop.ts";
import type { Store } from "../../base/store/store.ts";
import { ROWS_SHOWN } from "./check-evidence.ts";
import type { SharedReply } from "./prompts.ts";
import type { CaseValidator } from "./read-edit.ts";
import { QUERY_TOOL_NAME, queryTool, StatedQuery } from "./statement.ts";

/** Model calls in each half of a consultation. */
export const MOST_STEPS = 12;
const RESULT_CHARACTERS = 20_000;
/** The council is advice, so nobody is kept waiting for it for long. */
const PATIENCE = { outageSeconds: 0, longestRetryAfterSeconds: 30 };

/** One dispute, as it is put before each seat. */
export interface Consultation {
  store: Store;
  dataset: string;
  placed: PlacedCase;
  finding: Finding;
  replies: readonly SharedReply[];
  view: EvidenceView | undefined;
  validate: CaseValidator;
  signal?: AbortSignal;
}

interface Conversation {
  system: string;
  user: string;
  closingTool: Tool;
  /** Takes the closing tool's input. An error goes back to the model; none ends the conversation. */
  close(input: unknown): string | undefined;
}

/** Lets a member query the evidence until it calls the closing tool. Throws if it is down. */
export async function converse(
  consultation: Consultation,
  seat: Model,
  talk: Conversation,
): Promise<LoopEnd> {
  const { store, dataset, view, signal } = consultation;
  const terms = { store, dataset, purpose: "council", ...PATIENCE } as const;
  let isClosed = false;
  const end = await runToolLoop({
    system: talk.system,
    user: talk.user,
    tools: view ? [queryTool(await view.describe()), talk.closingTool] : [talk.closingTool],
    maxSteps: MOST_STEPS,
    ask: (messages, tools) =>
      callAndCharge(seat, { messages, tools, signal, ...samplingFor(seat, {}) }, terms),
    async callTool(tool, input) {
      if (view && tool === QUERY_TOOL_NAME) return runQuery(view, input, signal);
      const error = talk.close(input);
      isClosed = error === undefined;
      return { error };
    },
    isDone: () => isClosed,
  });
  if (end.kind !== "outage") return end;
  throw new GroundsealError("outage", `No reply (${end.cause}): ${end.reason}`, "Ask it again.");
}

async function runQuery(
  view: EvidenceView,
  input: unknown,
  signal: AbortSignal | undefined,
): Promise<ToolOutcome> {
  const { data } = StatedQuery.safeParse(input);
  if (!data) return { error: 'The arguments must be {"query": "…"}.' };
  const outcome = await view.query(data.query, { maxRows: ROWS_SHOWN, signal });
  if (!outcome.ok) return { error: outcome.message };
  const isLong = JSON.stringify(outcome.result).length > RESULT_CHARACTERS;
  return isLong ? { error: "The result is too long. Select less." } : { result: outcome.result };
}
