import { Conclusion } from "../../../../schemas/brief.ts";
import { Requirements } from "../../../../schemas/drafting.ts";
import { leavesOf, type Event } from "../../../grading/detections.ts";
import { ID_SEPARATOR } from "../../../environments/evidence.ts";
import { listed, mentions, searchable } from "../../../grading/checks.ts";
import { unique } from "../../../base/values.ts";
import { compareBytewise } from "../../../base/system.ts";
import type { Criteria, Finding } from "../candidate.ts";
import { Invalid, type CaseContext } from "../context.ts";
import { runStage } from "../stage.ts";
import { showFinding } from "./locate.ts";

const MOST_ALTERNATIVES = 5;

/** The criteria of a triage case: one each for the answer, the investigation and the evidence. */
export function writeCriteria(
  context: CaseContext,
  finding: Finding,
  input: string,
): Promise<Criteria> {
  const { query, facts: stated } = context.brief.content;
  const ids = citableIds(finding);
  const task = searchable([input]);
  const isGivenAway = (value: string): boolean => mentions(task, searchable([value]));
  const values = valuesOf([...finding.events.values()]);
  const telling = values
    .filter((value) => !isGivenAway(value) && !ids.includes(value) && value.length <= 200)
    .sort((left, right) => right.length - left.length || compareBytewise(left, right))
    .slice(0, MOST_ALTERNATIVES);

  return runStage(context, {
    name: "criteria",
    known: query === undefined ? undefined : { facts: [telling], cite: [ids] },
    instructions: `${showFinding(finding)}\n\nThe task is:\n${input}

Say what a sound investigation must find, in values of these events that the task does not state, and which of them it must cite.
Submit {"facts": [value, …], "cite": [event id, …]}. In place of an item, a list holds alternatives that are equally right.`,
    schema: Requirements,
    validate({ facts, cite }) {
      if ((stated ?? facts).flat().length === 0) {
        throw new Invalid("Its events hold no value to find. Give the brief `facts`.");
      }
      const unknown = cite.flat().filter((id) => !ids.includes(id));
      if (unknown.length > 0)
        throw new Invalid(`No event of the case has the id ${listed(unknown)}.`);
      const shown = searchable(values);
      const absent = stated ? [] : facts.flat().filter((it) => !mentions(shown, searchable([it])));
      if (absent.length > 0) throw new Invalid(`No event of the case holds ${listed(absent)}.`);
      const given = (stated ?? facts).flat().filter(isGivenAway);
      if (given.length > 0) throw new Invalid(`The task already states ${listed(given)}.`);
      return Promise.resolve<Criteria>([
        {
          check: "choice",
          field: "verdict",
          choices: Conclusion.options,
          expected: finding.verdict,
        },
        { check: "fact", values: stated ?? facts },
        { check: "citations", required: cite, relevant: ids },
      ]);
    },
  });
}

/** Of an id with several fields, a reply cites the last. */
export function citableIds({ events }: Finding): string[] {
  return unique([...events.keys()].map((id) => id.split(ID_SEPARATOR).at(-1) ?? id));
}

function valuesOf(events: Event[]): string[] {
  const values = leavesOf(events).map(({ value }) => String(value));
  return unique(values.filter((value) => /\S/.test(value)));
}
