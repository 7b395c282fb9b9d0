import type { JudgeVerdict, SeatReply } from "../../../schemas/judge.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Store } from "../../base/store.ts";
import { plural, sum, withCommas } from "../../base/values.ts";
import { contentKey, sha256 } from "../../base/data.ts";
import type { Judge } from "./load.ts";
import { questionText, type Question } from "./prompt.ts";
import { unsettled } from "./verdict.ts";
import { countVotes, voteOf, type Vote } from "./votes.ts";

export interface Judgement extends JudgeVerdict {
  /** In the order of the seats. None if the question was too long to ask. */
  votes: Vote[];
  /** Of the calls, whenever they were made. */
  seconds: number;
  /** Undefined if a seat's price is unknown. */
  costUsd?: number;
}

/** Equal questions share their replies, so equal runs are paid for once and graded alike. */
export function replyKey({ pin }: Judge, seat: number, text: string): Hash {
  return contentKey("vote", { pin, seat, question: sha256(text) });
}

/** Undefined until every seat has replied. No model is called. */
export async function storedJudgement(
  store: Store,
  judge: Judge,
  question: Question,
): Promise<Judgement | undefined> {
  const text = questionText(question);
  const tooLong = tooLongToAsk(judge, text);
  if (tooLong) return tooLong;
  const replies = await Promise.all(
    judge.seats.map((_, seat) => store.seatReply(replyKey(judge, seat, text))),
  );
  const isComplete = replies.every((reply) => reply !== undefined);
  return isComplete ? judgementOf(judge, question, replies) : undefined;
}

export function tooLongToAsk({ maxCharacters }: Judge, text: string): Judgement | undefined {
  if (text.length <= maxCharacters) return undefined;
  const reason =
    `The run is too long to judge: ${plural(text.length, "character")} with its criterion, ` +
    `and the judge's maxCharacters is ${withCommas(maxCharacters)}.`;
  return { ...unsettled(reason), votes: [], seconds: 0, costUsd: 0 };
}

export function judgementOf(judge: Judge, question: Question, replies: SeatReply[]): Judgement {
  const votes = replies.map((reply) => voteOf(reply, question));
  const costs = replies.map(({ costUsd }) => costUsd);
  return {
    ...countVotes(votes, judge.voting),
    votes,
    seconds: sum(replies.map(({ seconds }) => seconds)),
    ...(costs.every((cost) => cost !== undefined) && { costUsd: sum(costs) }),
  };
}
