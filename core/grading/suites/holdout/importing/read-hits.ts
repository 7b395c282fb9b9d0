import type { Problem } from "../../../../../schemas/error.ts";
import { quote } from "../../../../base/system/text.ts";
import { badInput, readPairs } from "./input.ts";
import type { ReadOptions } from "../../../../base/rows/text-file.ts";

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
