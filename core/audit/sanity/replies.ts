import type { Case, Task } from "../../../schemas/case.ts";
import { hasKey, type KeyedCriterion } from "../../../schemas/criterion.ts";
import { alternativesOf } from "../../grading/backing/mentions.ts";
import { listedOptions } from "../../grading/reading/listed-options.ts";
import { sha256 } from "../../base/system/hash.ts";

const RANDOM_NUMBERS = ["0.37", "6", "48", "915"];
const RANDOM_SCORES = ["0.4", "3.7", "6.1", "9.9"];
const RANDOM_TEXTS = ["one", "two", "three", "four"].map(gibberish);

/** Eight words of random letters, the same on every machine. */
function gibberish(seed: string): string {
  const letters = Array.from(Buffer.from(sha256(seed) + sha256(`${seed}.`), "hex"), (byte) =>
    String.fromCharCode("a".charCodeAt(0) + (byte % 26)),
  );
  return letters.join("").replace(/.{8}(?!$)/g, "$& ");
}

/** What an agent that answers at random might say: every option, or else a few draws. */
export function randomAnswers(criterion: KeyedCriterion | undefined, task: Task): string[] {
  if (criterion?.check === "number") return RANDOM_NUMBERS;
  if (criterion?.check === "cvss") return RANDOM_SCORES;
  if (criterion?.check !== "choice") return RANDOM_TEXTS;
  const options = criterion.choices ?? [...listedOptions(task.input).keys()];
  return options.length > 0 ? options : RANDOM_TEXTS;
}

interface Part {
  field: string | undefined;
  value: string | string[];
}

/** One reply that holds each part where its criterion looks for it. */
export function replyOf(parts: readonly Part[]): string {
  const fields = parts.flatMap(({ field, value }) => (field === undefined ? [] : [[field, value]]));
  const prose = parts.flatMap(({ field, value }) => (field === undefined ? value : []));
  const json = fields.length > 0 ? [JSON.stringify(Object.fromEntries(fields))] : [];
  return [...json, ...prose].join("\n");
}

export function keyParts({ truth }: Case): Part[] {
  return truth.criteria.filter(hasKey).map(({ field, expected }) => ({ field, value: expected }));
}

/** The reply of an agent that was told the truth. */
export function rightReply(content: Case): string {
  const claims = content.truth.criteria.flatMap((criterion): Part[] => {
    if (criterion.check !== "citations") return [];
    const ids = criterion.required.flatMap((wanted) => alternativesOf(wanted).slice(0, 1));
    return [{ field: criterion.field, value: ids }];
  });
  return replyOf([...claims, ...keyParts(content)]);
}
