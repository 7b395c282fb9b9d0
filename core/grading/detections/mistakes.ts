import type { ExecutedCriterion } from "../../../schemas/criteria/detection.ts";
import type { Problem } from "../../../schemas/error.ts";
import type { Dataset, Environment, PlacedCase } from "../../dataset/loading/dataset.ts";
import { shellWord } from "../../base/system/text.ts";
import { ENVIRONMENT_FILE } from "../../base/workspace/layout.ts";
import { engineMistake } from "./engine-mistakes.ts";
import { findEventTable } from "./event-table.ts";
import { draftedLabelsFolder, hiddenFiles, mutationFolder } from "./hidden-files.ts";

const LACKS_MUTATIONS = "its mutations are not written yet. Run `groundseal mutate";

export function executedCriteria({ content }: PlacedCase): ExecutedCriterion[] {
  return content.truth.criteria.filter(
    (criterion) => criterion.check === "detection" || criterion.check === "exclusion",
  );
}

/** What is wrong with a case's detection criteria that shows without reading a file. */
export function detectionMistakes(
  { name, snapshot }: Dataset,
  environment: Environment,
  placed: PlacedCase,
): string[] {
  const isUnmatched = (pattern: string): boolean =>
    hiddenFiles(snapshot, environment.name, [pattern]).length === 0;
  const impossible = placed.content.truth.criteria.flatMap(
    (criterion) => engineMistake(criterion, environment.definition) ?? [],
  );
  if (impossible.length > 0) return impossible;

  return executedCriteria(placed).flatMap((criterion) => {
    const table = findEventTable(environment.definition, criterion.table);
    if (!table) {
      return criterion.table === undefined
        ? `${criterion.id} needs one table with an \`id\` in ${ENVIRONMENT_FILE}, or \`table\` to choose among several`
        : `${criterion.id} names ${criterion.table}, which is no table with an \`id\``;
    }
    const needed = isUnmatched(draftedLabelsFolder(table.name)) ? table.labels.files : [];
    const mistakes = [...needed, ...criterion.variations]
      .filter(isUnmatched)
      .map((pattern) => `${criterion.id} needs ${pattern}, which matches no file`);
    if (criterion.mutations && isUnmatched(mutationFolder(placed, criterion))) {
      mistakes.push(`${LACKS_MUTATIONS} ${shellWord(name)}\``);
    }
    return mistakes;
  });
}

/** The environment for work that does not need the mutations, such as writing them. */
export function beforeMutation(environment: Environment): Environment {
  const isOther = ({ message }: Problem): boolean => !message.includes(LACKS_MUTATIONS);
  return { ...environment, problems: environment.problems.filter(isOther) };
}
