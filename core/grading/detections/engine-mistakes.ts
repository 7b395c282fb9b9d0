import type { ExecutedCriterion } from "../../../schemas/criteria/detection.ts";
import type { EnvironmentFile } from "../../../schemas/environment.ts";
import { ENVIRONMENT_FILE } from "../../base/workspace/layout.ts";

const RULE_LANGUAGES: Partial<Record<EnvironmentFile["engine"], readonly string[]>> = {
  duckdb: ["sql", "sigma"],
  kusto: ["kql"],
};

/** Why the environment's engine cannot decide a criterion, if it cannot. */
export function engineMistake(
  criterion: ExecutedCriterion,
  definition: EnvironmentFile,
): string | undefined {
  const { id, language } = criterion;
  const { engine } = definition;
  const languages = RULE_LANGUAGES[engine];
  if (!languages) return `${id} runs rules, which needs the duckdb or kusto engine, not ${engine}`;
  if (language && !languages.includes(language)) {
    return `${id} asks for ${language}, and the ${engine} engine runs ${languages.join(" or ")}`;
  }
  const isVaried = criterion.mutations !== false || criterion.variations.length > 0;
  if (!isVaried || definition.engine !== "kusto") return undefined;
  return definition.hiddenDatabase === undefined
    ? `${id} has variations, so ${ENVIRONMENT_FILE} needs a \`hiddenDatabase\``
    : undefined;
}
