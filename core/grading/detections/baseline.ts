import type { ExclusionCriterion } from "../../../schemas/criteria/detection.ts";
import { QueryResult } from "../../../schemas/query.ts";
import type { Step } from "../../../schemas/transcript.ts";
import { caseProblem, noisyRule, type Answer, type DetectionSetup } from "./setup.ts";
import type { GroundsealError } from "../../base/errors.ts";
import { unique } from "../../base/values.ts";
import type { Event } from "./event-id.ts";
import { execute } from "./execute.ts";
import { findingsOf, type Findings } from "./findings.ts";
import { eventsOf, type Noise } from "./noise.ts";
import { huntOf } from "./score.ts";
import { eventsBehind } from "./shown-events.ts";
import { unmatched } from "./vanished.ts";
import { badTruth } from "./hidden-rows.ts";
import { leavesOf } from "./leaves.ts";
import { eventsWithIds } from "./event-scope.ts";

/** A shorter value, such as a count, turns up by chance. */
const MIN_TELLING_LENGTH = 4;

/** A case whose own rule does not run, or misses the attack, is one that no exclusion can pass. */
export async function noisyFindings(
  setup: DetectionSetup,
  { rule, reply }: ExclusionCriterion,
): Promise<Findings> {
  const findings = await findingsOf(huntOf(setup), { rule: noisyRule(setup, rule) });
  const refuse = (fault: string): GroundsealError =>
    badTruth(caseProblem(setup, `\`rule\` ${fault}`));
  if (!findings.ok) throw refuse(`cannot be used: ${findings.message}`);
  if (findings.doubt !== undefined) throw refuse(`cannot be used: ${findings.doubt}`);
  if (reply === "exclusion" && !setup.scope.view.altered) {
    const execution = await execute(setup.scope, { rule: noisyRule(setup, rule) });
    if (!execution.ok) throw refuse(`cannot be used: ${execution.message}`);
  }
  if (findings.caught.size + findings.undecided.size > 0) return findings;
  throw refuse("hits none of its attack");
}

/**
 * Whether a query of the run showed the normal activity that the answer leaves out. Any path will
 * do: listing the events, grouping them by a field, or counting those that have a value.
 */
export async function sawNormalActivity(
  setup: DetectionSetup,
  noisy: Findings,
  answer: Answer,
  steps: readonly Step[],
): Promise<boolean> {
  const ofAttack = valuesOf(setup.targets.map(({ event }) => event));
  const telling = [...valuesOf(await quietedEvents(setup, noisy, answer))].filter(
    (value) => value.length >= MIN_TELLING_LENGTH && !ofAttack.has(value),
  );
  const relations = (await setup.scope.view.describe()).tables
    .filter(({ name, kind }) => name === setup.scope.table.name || kind === "view")
    .map(({ name }) => name.toLowerCase());

  return steps.some((step) => {
    if (step.kind !== "tool" || step.tool !== "query") return false;
    const query = String(leavesOf(step.input)[0]?.value).toLowerCase();
    if (!query.split(/\W+/).some((word) => relations.includes(word))) return false;
    const returned = valuesOf(QueryResult.safeParse(step.result).data?.rows ?? []);
    const hasFound = [...returned].some((value) => value !== "0");
    return hasFound && telling.some((value) => returned.has(value) || isQuotedIn(query, value));
  });
}

/** The benign events behind the false alerts that the answer does away with. */
async function quietedEvents(
  setup: DetectionSetup,
  noisy: Findings,
  answer: Answer,
): Promise<Event[]> {
  const { scope, labels } = setup;
  const tuned = await findingsOf(huntOf(setup), answer);
  const remaining = tuned.ok ? tuned.benign : [];
  const rowsOf = (noise: readonly Noise[]): Event[] =>
    noise.flatMap(({ events, row }) => (events.length === 0 && row ? [row] : []));
  const behind = await eventsBehind(scope, unmatched(rowsOf(noisy.benign), rowsOf(remaining)));
  const stillHit = new Set(eventsOf(remaining));
  const ids = [...eventsOf(noisy.benign), ...behind.flatMap((events) => [...events.keys()])];
  const quieted = ids.filter((id) => labels.meaningOf(id) === "benign" && !stillHit.has(id));
  return [...(await eventsWithIds(scope, unique(quieted))).values()];
}

/** In SQL's quotes or KQL's, where a backslash may be doubled. */
function isQuotedIn(query: string, value: string): boolean {
  const spellings = [value, value.replaceAll("\\", "\\\\")];
  return spellings.some((text) => query.includes(`'${text}'`) || query.includes(`"${text}"`));
}

function valuesOf(events: Iterable<Event>): Set<string> {
  return new Set(leavesOf([...events]).map(({ value }) => String(value).toLowerCase()));
}
