import { Question } from "../../../../schemas/drafting.ts";
import { showId } from "../../../grading/detections.ts";
import { dialectOf } from "../../../environments/evidence.ts";
import { mentions, searchable } from "../../../grading/checks.ts";
import type { Finding } from "../candidate.ts";
import { Invalid, type CaseContext } from "../context.ts";
import { leastTelling } from "../facts.ts";
import { runStage } from "../stage.ts";
import { showFinding } from "./locate.ts";

const ASKED = {
  triage:
    "Write the alert that an analyst would be asked to triage: where to start looking, and nothing that tells the verdict.",
  detection:
    "Describe the behaviour that a detection rule must catch, without the values that are peculiar to these events.",
};

const REPORTING =
  "In the reason, say who acted, from where, on which host, with what, and what was done to what, with names as the logs write them. Paste no tables. Cite the events that matter, and no others.";

/** The whole input of the task. Code adds the form of the reply, so that it fits the criteria. */
export function writeTask(context: CaseContext, finding: Finding): Promise<string> {
  const { type, query, question: stated } = context.brief.content;
  const known = stated ?? (query === undefined ? undefined : plainQuestion(context, finding));
  return runStage(context, {
    name: "task",
    known: known === undefined ? undefined : { question: known },
    instructions: `${showFinding(finding)}\n\n${ASKED[type]}\nSubmit {"question": the text}.`,
    schema: Question,
    validate({ question }) {
      const leak = leakIn(context, finding, question, known === undefined);
      if (leak) throw new Invalid(`The question gives away ${leak}.`);
      return Promise.resolve(`${question.trim()}\n\n${replyForm(context)}`);
    },
  });
}

function plainQuestion({ brief, scope: { table } }: CaseContext, { events }: Finding): string {
  const { type, scenario, facts } = brief.content;
  if (type === "detection") return `Write a rule that detects this: ${scenario}`;
  return `An alert was raised on the row of ${table.name} whose ${table.idFields.join(":")} is ${showId(leastTelling(events, facts))}. Investigate it.`;
}

/** A person's own words are held only to what is a leak beyond doubt. */
function leakIn(
  { brief: { content } }: CaseContext,
  { query, verdict }: Finding,
  question: string,
  isByModel: boolean,
): string | undefined {
  const text = searchable([question]);
  if (text.includes(searchable([query]))) return "the query";
  if (!isByModel || content.type !== "triage") return undefined;
  if (text.includes(searchable([content.scenario.trim()]))) return "the scenario";
  const other = verdict === "benign" ? "malicious" : "benign";
  return mentions(text, verdict) && !mentions(text, other) ? "the verdict" : undefined;
}

function replyForm({ brief, scope: { table, definition } }: CaseContext): string {
  const id = table.idFields.join(" and ");
  const { name, fromSigma } = dialectOf(definition);
  const otherwise = fromSigma ? ", or with one Sigma rule" : "";
  return brief.content.type === "detection"
    ? `Reply with one ${name} query on ${table.name} that returns ${id}${otherwise}.`
    : `Reply with JSON: {"verdict": "malicious", "benign" or "undecidable", "events": [the ${table.idFields.at(-1) ?? id} of each event that shows it], "reason": text}. ${REPORTING}`;
}
