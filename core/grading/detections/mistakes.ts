import type { ExecutedCriterion } from "../../../schemas/criteria/detection.ts";
import type { EnvironmentFile } from "../../../schemas/environment.ts";
import type { Problem } from "../../../schemas/error.ts";
import type { Environment, PlacedCase } from "../../dataset/cases.ts";
import { shellWord } from "../../base/values.ts";
import { ENVIRONMENT_FILE } from "../../base/workspace.ts";
import { findEventTable } from "./event-table.ts";
import { draftedLabelsFolder, hiddenFiles, mutationFolder } from "./hidden-files.ts";
import type { Placement } from "../criteria/run-check.ts";
import { capabilitiesOf, languagesOf } from "../../environments/evidence.ts";

const LACKS_MUTATIONS = "its mutations are not written yet. Run `groundseal mutate";

export function executedCriteria({ content }: PlacedCase): ExecutedCriterion[] {
  return content.truth.criteria.filter(
    (criterion) => criterion.check === "detection" || criterion.check === "exclusion",
  );
}

/** What is wrong with a detection or an exclusion that shows without reading a file. */
export function validateDetection(criterion: ExecutedCriterion, placement: Placement): string[] {
  const { dataset, environment, placed, isDefined } = placement;
  if (!isDefined) return [];
  const impossible = engineMistake(criterion, environment.definition);
  if (impossible !== undefined) return [impossible];

  const table = findEventTable(environment.definition, criterion.table);
  if (!table) {
    return [
      criterion.table === undefined
        ? `${criterion.id} needs one table with an \`id\` in ${ENVIRONMENT_FILE}, or \`table\` to choose among several`
        : `${criterion.id} names ${criterion.table}, which is no table with an \`id\``,
    ];
  }
  const isUnmatched = (pattern: string): boolean =>
    hiddenFiles(dataset.snapshot, environment.name, [pattern]).length === 0;
  const needed = isUnmatched(draftedLabelsFolder(table.name)) ? table.labels.files : [];
  const mistakes = [...needed, ...criterion.variations]
    .filter(isUnmatched)
    .map((pattern) => `${criterion.id} needs ${pattern}, which matches no file`);
  if (criterion.mutations && isUnmatched(mutationFolder(placed, criterion))) {
    mistakes.push(`${LACKS_MUTATIONS} ${shellWord(dataset.name)}\``);
  }
  return mistakes;
}

/** Why the environment's engine cannot decide a criterion, if it cannot. */
function engineMistake(
  criterion: ExecutedCriterion,
  definition: EnvironmentFile,
): string | undefined {
  const { id, language } = criterion;
  const { engine } = definition;
  const { dialect, variationsNeed } = capabilitiesOf(definition);
  if (!dialect?.rules)
    return `${id} runs rules, which needs the duckdb or kusto engine, not ${engine}`;
  const languages = languagesOf(dialect);
  if (language && !languages.includes(language)) {
    return `${id} asks for ${language}, and the ${engine} engine runs ${languages.join(" or ")}`;
  }
  const isVaried = criterion.mutations !== false || criterion.variations.length > 0;
  if (!isVaried || variationsNeed === undefined) return undefined;
  return `${id} has variations, so ${ENVIRONMENT_FILE} needs a \`${variationsNeed}\``;
}

export function lacksMutations(mistake: string): boolean {
  return mistake.includes(LACKS_MUTATIONS);
}

/** The environment for work that does not need the mutations, such as writing them. */
export function beforeMutation(environment: Environment): Environment {
  const isOther = ({ message }: Problem): boolean => !lacksMutations(message);
  return { ...environment, problems: environment.problems.filter(isOther) };
}
