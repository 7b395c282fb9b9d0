import type { JudgeVerdict, SeatReply, Voting } from "../../../schemas/judge.ts";
import { unique } from "../../base/values.ts";
import type { Question } from "./prompt.ts";
import { quoteProblem } from "./quotes.ts";
import { readVerdict, unsettled } from "./verdict.ts";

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
