import type { SeatReply } from "../../../schemas/judge.ts";
import { GroundsealError } from "../../base/errors.ts";
import {
  callAndCharge,
  costOfCall,
  opening,
  type Model,
  type Outage,
  type Sampling,
} from "../../running/models.ts";
import { dollars, plural, truncate } from "../../base/values.ts";
import { isSpent, readSpend, servingOf } from "../../running/runs.ts";
import { judgePath, readSettings, SETTINGS_FILE, type Workspace } from "../../base/workspace.ts";
import { pinnedSampling, type Judge } from "./load.ts";

export interface AskOptions {
  signal?: AbortSignal;
  /** What the calls are charged to. By default, no dataset. */
  dataset?: string;
  /** Called for each seat that replies, even if another then fails. */
  onCall?: () => void;
}

interface SeatCall {
  judge: Judge;
  model: Model;
  text: string;
}

/** Asks one model until it replies, and charges every attempt to the budget. */
export async function callSeat(
  workspace: Workspace,
  seat: SeatCall,
  { signal, dataset = "" }: AskOptions,
): Promise<SeatReply> {
  const { judge, model, text } = seat;
  const sampling = pinnedSampling(model, judge);
  const request = { messages: opening(judge.prompt, text), signal, ...sampling };
  const outcome = await callAndCharge(model, request, {
    store: await workspace.store(),
    dataset,
    purpose: "judge",
    outageSeconds: (await readSettings(workspace)).outageSeconds,
    beforeAttempt: () => requireBudget(workspace, judge),
  });
  if (outcome.kind === "outage") throw outageError(seat, outcome, outcome.attempts);

  const { model: name, seconds } = outcome.call;
  const reply = {
    version: 1,
    model: name,
    servedBy: servingOf(model),
    seconds,
    costUsd: costOfCall(outcome.call),
  } as const;
  if (outcome.kind !== "reply") {
    return { ...reply, ending: "refused", text: outcome.reason, confirmed: true };
  }
  requireSentAsPinned(seat, sampling, outcome.sent);
  return { ...reply, ending: outcome.isCutOff ? "cut-off" : "complete", text: outcome.text };
}

async function requireBudget(workspace: Workspace, { name }: Judge): Promise<void> {
  const spend = await readSpend(workspace);
  if (!isSpent(spend)) return;
  throw new GroundsealError(
    "budget-spent",
    `The judge ${name} was not asked: ${dollars(spend.usd)} is spent, and the budget allows no more.`,
    `Raise budget.usd in ${SETTINGS_FILE} and try again. The verdicts so far are kept.`,
  );
}

/** The SDK drops or caps settings for some models, and the pin would then name what was not sent. */
function requireSentAsPinned({ judge, model }: SeatCall, pinned: Sampling, sent: Sampling): void {
  for (const setting of ["temperature", "maxOutputTokens"] as const) {
    if (pinned[setting] === sent[setting]) continue;
    throw new GroundsealError(
      "model-rejected",
      `The model "${model.alias}" (${model.id}) does not take ${setting} ${pinned[setting] ?? "omitted"}. Sent: ${sent[setting] ?? "none"}.`,
      `Change \`${setting}\` in ${judgePath(judge.name)}, or leave it out. That makes a new judge pin.`,
    );
  }
}

function outageError({ judge, model }: SeatCall, last: Outage, attempts: number): GroundsealError {
  return new GroundsealError(
    "outage",
    `The judge ${judge.name} got no reply from the model "${model.alias}" in ${plural(attempts, "attempt")}.\n` +
      `  last fault (${last.cause}): ${truncate(last.reason, 500)}`,
    "The verdicts so far are kept. Once the cause is gone, try again to get the rest.",
  );
}
