import type { Problem } from "../../../../../schemas/error.ts";
import type { EventScope } from "../../../detections/event-scope.ts";
import { isRunnable } from "../rule.ts";
import { runRule } from "../run-rule.ts";
import { badInput } from "./input.ts";
import type { ImportHoldoutOptions } from "./options.ts";
import type { FoundRule } from "./read-feed.ts";
import { readHits } from "./read-hits.ts";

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
