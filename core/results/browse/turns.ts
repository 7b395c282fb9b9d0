import type { Turn } from "../../../schemas/console/runs.ts";
import type { RunAccount } from "../../../schemas/run.ts";
import type { Span } from "../../../schemas/trace.ts";
import type { Step } from "../../../schemas/transcript.ts";
import type { LogReader } from "../traces/logged-trace.ts";
import { excerptOf, shownStep } from "./shown-step.ts";

const LONGEST_MESSAGE = 100_000;

type Message = Span & { kind: "message" };

export interface Conversation {
  turns: (Step | Message)[];
  lacksLog: boolean;
}

/** A run's steps. If it came from a log, what its user and the system said stands between them. */
export async function conversationOf(
  account: RunAccount | undefined,
  readLog: LogReader,
): Promise<Conversation> {
  const { steps = [], origin } = account ?? {};
  const logged = origin && (await readLog(origin));
  if (!logged) return { turns: steps, lacksLog: origin !== undefined };
  // The import made one step of each of the log's calls, in order.
  const unplaced = steps.values();
  const turns = logged.spans.flatMap((span): Conversation["turns"][number] | [] => {
    if (span.kind === "message") return span;
    return span.kind === "other" ? [] : (unplaced.next().value ?? []);
  });
  return { turns: [...turns, ...unplaced], lacksLog: false };
}

export function shownTurn(turn: Step | Message): Turn {
  if (turn.kind === "message")
    return { kind: "message", role: turn.name, text: excerptOf(turn.text, LONGEST_MESSAGE) };
  // A step holds 0 for a time that its log or its service did not give.
  const { at, seconds, ...step } = shownStep(turn);
  return { ...step, ...((at > 0 || seconds > 0) && { at }), ...(seconds > 0 && { seconds }) };
}
