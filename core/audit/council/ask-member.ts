import { BlindAnswer, type Opinion, type ProposedEdit } from "../../../schemas/council.ts";
import type { Model } from "../../running/models/model.ts";
import type { LoopEnd } from "../../running/models/tool-loop.ts";
import { truncate } from "../../base/system/text.ts";
import { checkEvidence, flawOf } from "./check-evidence.ts";
import { converse, MOST_STEPS, type Consultation } from "./converse.ts";
import { blindKey } from "./keys.ts";
import { BLIND_INSTRUCTIONS, blindText, disclosureText, opinionInstructions } from "./prompts.ts";
import { readEdit } from "./read-edit.ts";
import { nameOf } from "./seats.ts";
import {
  explainIssues,
  OPINION_TOOL,
  StatedAnswer,
  StatedOpinion,
  SUBMIT_TOOL,
  withoutNulls,
} from "./statement.ts";

const MOST_CORRECTIONS = 2;
const ANSWER_CHARACTERS = 2000;

interface Given extends Omit<StatedOpinion, "edit"> {
  edit?: ProposedEdit;
}

/** Whatever a member says ends as an opinion, if a weightless one. Throws if it cannot be reached. */
export async function askMember(consultation: Consultation, seat: Model): Promise<Opinion> {
  const { placed, view } = consultation;
  const blindAnswer = await workBlind(consultation, seat);
  const { evidence: cited, ...given } = await askOpinion(consultation, seat, blindAnswer);
  const evidence = [];
  for (const { query, quote } of cited) {
    const citation = { query: query?.trim() ? query : undefined, quote };
    evidence.push(await checkEvidence(citation, placed.content.task.input, view));
  }
  const flaw = flawOf(given.finding, evidence, view !== undefined);
  return { ...nameOf(seat), blindAnswer, ...given, evidence, carriesWeight: !flaw, flaw };
}

async function workBlind(consultation: Consultation, seat: Model): Promise<string | undefined> {
  const { store, placed, view } = consultation;
  const key = blindKey(placed, seat);
  const stored = BlindAnswer.safeParse(await store.councilNote(key)).data;
  if (stored) return stored.answer;

  const submitted: unknown[] = [];
  const end = await converse(consultation, seat, {
    system: BLIND_INSTRUCTIONS,
    user: blindText(placed.content.task, await view?.describe()),
    closingTool: SUBMIT_TOOL,
    close: (input) => void submitted.push(input),
  });
  const said = submitted.map(
    (input) => StatedAnswer.safeParse(input).data?.answer ?? JSON.stringify(input),
  );
  const text = "text" in end ? end.text : said[0];
  const answer = text ? truncate(text, ANSWER_CHARACTERS) : undefined;
  await store.addCouncilNote(key, { answer } satisfies BlindAnswer);
  return answer;
}

async function askOpinion(
  consultation: Consultation,
  seat: Model,
  blindAnswer: string | undefined,
): Promise<Given> {
  const { placed, finding, replies, view } = consultation;
  const attempts: (Given | string)[] = [];
  const evidence = await view?.describe();
  const end = await converse(consultation, seat, {
    system: opinionInstructions(view !== undefined),
    user: disclosureText({ ...placed, evidence, finding, replies, blindAnswer }),
    closingTool: OPINION_TOOL,
    close(input) {
      const read = readOpinion(input, consultation);
      attempts.push(read);
      return typeof read === "string" && attempts.length <= MOST_CORRECTIONS ? read : undefined;
    },
  });
  const last = attempts.at(-1) ?? whyNoOpinion(end);
  if (typeof last !== "string") return last;
  const reason = `It gave no valid opinion. ${truncate(last, 500)}`;
  return { finding: "cannot-tell", reason, evidence: [] };
}

/** A string says what is wrong with it. */
function readOpinion(input: unknown, { placed, validate }: Consultation): Given | string {
  const { data, error } = StatedOpinion.safeParse(withoutNulls(input));
  if (!data) return explainIssues(error);
  const { edit, ...given } = data;
  if (!edit) return given;
  if (given.finding === "shared-agent-failure" || given.finding === "cannot-tell") {
    return `The finding ${given.finding} goes with no edit.`;
  }
  const read = readEdit(edit, placed.content, validate);
  return "edit" in read ? { ...given, ...read } : `The edit cannot be applied: ${read.error}`;
}

function whyNoOpinion(end: LoopEnd): string {
  if ("reason" in end) return end.reason;
  if (end.kind === "text") return `It only wrote: ${end.text}`;
  return end.kind === "cut-off" ? "Its reply was cut off." : `It used all ${MOST_STEPS} steps.`;
}
