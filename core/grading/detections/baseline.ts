import { QueryResult } from "../../../schemas/query.ts";
import type { Step } from "../../../schemas/transcript.ts";
import { caseProblem, noisyRule, type Answer, type DetectionSetup } from "./setup.ts";
import type { Event, EventId } from "./event-id.ts";
import { execute } from "./execute.ts";
import { badTruth } from "./hidden-rows.ts";
import { leavesOf } from "./leaves.ts";
import { eventsWithIds } from "./event-scope.ts";

/** A shorter value, such as a count, turns up by chance. */
const MIN_TELLING_LENGTH = 4;

/** A case whose own rule does not run, or misses the attack, is one that no exclusion can pass. */
export async function noisyHits(
  setup: DetectionSetup,
  text: string,
): Promise<ReadonlySet<EventId>> {
  const execution = await execute(setup.scope, { rule: noisyRule(setup, text) });
  if (execution.ok && setup.targets.some(({ id }) => execution.hits.has(id))) return execution.hits;
  const fault = execution.ok ? "hits none of its attack" : `cannot be used: ${execution.message}`;
  throw badTruth(caseProblem(setup, `\`rule\` ${fault}`));
}

/**
 * Whether a query of the run showed the normal activity that the answer leaves out. Any path will
 * do: listing the events, grouping them by a field, or counting those that have a value.
 */
export async function sawNormalActivity(
  setup: DetectionSetup,
  noisy: ReadonlySet<EventId>,
  answer: Answer,
  steps: readonly Step[],
): Promise<boolean> {
  const tuned = await execute(setup.scope, answer);
  const quieted = [...noisy].filter(
    (id) => setup.labels.meaningOf(id) === "benign" && !(tuned.ok && tuned.hits.has(id)),
  );
  const ofAttack = valuesOf(setup.targets.map(({ event }) => event));
  const telling = [...valuesOf((await eventsWithIds(setup.scope, quieted)).values())].filter(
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

/** In SQL's quotes or KQL's, where a backslash may be doubled. */
function isQuotedIn(query: string, value: string): boolean {
  const spellings = [value, value.replaceAll("\\", "\\\\")];
  return spellings.some((text) => query.includes(`'${text}'`) || query.includes(`"${text}"`));
}

function valuesOf(events: Iterable<Event>): Set<string> {
  return new Set(leavesOf([...events]).map(({ value }) => String(value).toLowerCase()));
}
