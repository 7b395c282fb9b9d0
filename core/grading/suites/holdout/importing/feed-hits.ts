import type { Problem } from "../../../../../schemas/error.ts";
import type { EventScope } from "../../../detections/event-scope.ts";
import { isRunnable, runRule } from "../rule.ts";
import { badInput, readPairs, type ImportHoldoutOptions } from "./input.ts";
import type { FoundRule } from "./read-feed.ts";
import { quote } from "../../../../base/values.ts";
import type { ReadOptions } from "../../../../base/reading.ts";

export interface HuntedRule extends FoundRule {
  hits: string[];
  wasRun: boolean;
}

/** A rule goes by its path in the feed, its own id, or a name that no other has. */
export function ruleFinder(rules: readonly FoundRule[]): (written: string) => string | undefined {
  return (written) => {
    if (rules.some(({ id }) => id === written)) return written;
    const named = rules.filter(({ ownId, name }) => ownId === written || name === written);
    return named.length === 1 ? named[0]?.id : undefined;
  };
}

/** Runs each rule once, unless the hit list has it. */
export async function huntFeed(
  scope: EventScope,
  rules: readonly FoundRule[],
  ids: ReadonlyMap<string, string>,
  { hits: file, onProgress, ...reading }: ImportHoldoutOptions,
): Promise<HuntedRule[]> {
  const listed =
    file === undefined ? undefined : await readHits(file, ids, ruleFinder(rules), reading);
  const hunted: HuntedRule[] = [];
  const problems: Problem[] = [];
  for (const [index, rule] of rules.entries()) {
    onProgress?.(`Running rule ${index + 1} of ${rules.length}`);
    if (listed && (listed.has(rule.id) || !isRunnable(scope.definition, rule.language))) {
      hunted.push({ ...rule, hits: listed.get(rule.id) ?? [], wasRun: false });
      continue;
    }
    const execution = await runRule(scope, rule);
    if (execution.ok) hunted.push({ ...rule, hits: [...execution.hits].sort(), wasRun: true });
    else problems.push({ path: rule.path, message: execution.message.split("\n")[0] ?? "" });
  }
  if (problems.length === 0) return hunted;
  const hint = `Rules read the table ${scope.table.name} (see --table). Correct these, or list their hits with --hits.`;
  throw badInput(problems, hint);
}

/**
 * A hit list: a row for each rule and event. A row with no id says that the rule ran and hit
 * nothing. `ids` gives the new id of each old one, and either may be used.
 */
export async function readHits(
  path: string,
  ids: ReadonlyMap<string, string>,
  ruleNamed: (written: string) => string | undefined,
  reading: ReadOptions = {},
): Promise<Map<string, string[]>> {
  const current = new Set(ids.values());
  const hits = new Map<string, Set<string>>();
  const problems: Problem[] = [];
  for await (const { line, left, right } of readPairs(path, [["rule"], ["id", "event"]], reading)) {
    const rule = ruleNamed(left);
    const id = current.has(right) ? right : ids.get(right);
    if (rule === undefined) {
      problems.push({ path, line, message: `${quote(left)} names no rule, or several` });
    } else if (id === undefined && right !== "") {
      problems.push({ path, line, message: `the corpus has no event ${quote(right)}` });
    } else {
      const found = hits.get(rule) ?? new Set();
      hits.set(rule, id === undefined ? found : found.add(id));
    }
  }
  if (hits.size + problems.length === 0) problems.push({ path, message: "holds no row" });
  if (problems.length > 0) throw badInput(problems);
  return new Map([...hits].map(([rule, found]) => [rule, [...found].sort()]));
}
