import type { JudgeVerdict, SeatReply, Voting } from "../../../schemas/judge.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Store } from "../../base/store.ts";
import { plural, sum, unique, withCommas } from "../../base/values.ts";
import { contentKey, sha256 } from "../../base/data.ts";
import type { Judge } from "./load.ts";
import { questionText, type Question } from "./prompt.ts";
import { readVerdict, unsettled } from "./verdict.ts";
import { quoteProblem } from "./quotes.ts";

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

export interface Vote extends JudgeVerdict {
  model: string;
}

export function voteOf(reply: SeatReply, question: Question): Vote {
  return { model: reply.model, ...verdictOfSeat(reply, question) };
}

/** Every seat counts, so one that is unsettled stands in the way of both a pass and a fail. */
export function countVotes(votes: readonly Vote[], voting: Voting): JudgeVerdict {
  const needed = voting === "unanimous" ? votes.length : Math.floor(votes.length / 2) + 1;
  for (const { verdict, reason } of votes) {
    const alike = votes.filter((vote) => vote.verdict === verdict);
    if (alike.length < needed) continue;
    return { verdict, reason, quotes: unique(alike.flatMap(({ quotes }) => quotes)) };
  }
  const said = votes.map(({ model, verdict, reason }) => `${model}: ${verdict}. ${reason}`.trim());
  return unsettled(`The seats disagree. ${said.join(" ")}`);
}

function verdictOfSeat({ ending, text }: SeatReply, question: Question): JudgeVerdict {
  if (ending === "cut-off") return unsettled("The judge ran out of output tokens.");
  if (ending === "refused") return unsettled(`The provider refused the question. ${text}`);
  const stated = readVerdict(text);
  const needsQuotes = stated.verdict === "pass" && question.layer === "evidence";
  const problem = needsQuotes ? quoteProblem(stated.quotes, question) : undefined;
  return problem === undefined ? stated : unsettled(`The judge said pass, but ${problem}.`);
}
