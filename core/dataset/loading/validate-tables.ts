import type { Task } from "../../../schemas/case.ts";
import { engineSettings, serviceTraits } from "../../../schemas/environment.ts";
import { groupBy } from "../../base/values.ts";
import { clockOf, isRemote } from "./conditions.ts";
import type { Environment } from "./dataset.ts";

/** What is wrong with an environment's tables that shows without loading them. */
export function definitionMistakes(environment: Environment): string[] {
  const { tables, lookups, views } = environment.definition;
  const names = [tables, lookups, views].flatMap((relations) => Object.keys(relations));
  return [
    ...[...groupBy(names, (name) => name.toLowerCase()).values()]
      .filter((alike) => alike.length > 1)
      .map((alike) => `tables, lookups and views need different names: ${alike.join(", ")}`),
    ...(serviceTraits(engineSettings(environment.definition).service).mistakes ?? []),
    ...[...Object.entries(tables), ...Object.entries(lookups)].flatMap(([table, { files }]) =>
      unmatched(environment, files).map(
        (pattern) => `${table}: ${pattern} matches no file, or only files that cases name`,
      ),
    ),
  ];
}

export function taskMistakes(environment: Environment, task: Task): string[] {
  if (!task.evidence && !task.window && !task.actions) return [];
  const mistakes = Object.entries(task.evidence ?? {}).flatMap(([table, patterns]) =>
    environment.evidenceFiles.shared.has(table)
      ? unmatched(environment, patterns).map((pattern) => `${pattern} matches no file`)
      : [`it adds evidence to ${table}, which is no table of ${environment.name}`],
  );
  const { engine } = environment.definition;
  if (task.evidence && isRemote(environment)) {
    mistakes.push(`it adds evidence of its own, but all cases share what ${engine} holds`);
  }
  const end = task.window?.to ?? clockOf(environment, task);
  if (task.window && end !== undefined && Date.parse(task.window.from) > Date.parse(end)) {
    mistakes.push(`its window begins at ${task.window.from}, after it ends at ${end}`);
  }
  const actions = task.actions?.map(({ name }) => name) ?? [];
  const repeated = actions.filter((name, index) => actions.indexOf(name) < index);
  return [...mistakes, ...repeated.map((name) => `two actions have the name ${name}`)];
}

function unmatched({ evidenceFiles }: Environment, patterns: readonly string[]): string[] {
  return patterns.filter((pattern) => !evidenceFiles.byPattern.get(pattern)?.length);
}
