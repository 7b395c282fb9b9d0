import type { Variant } from "../../../schemas/run.ts";
import { GroundsealError } from "../../errors.ts";
import { importedVariant } from "../../runs/identity.ts";
import { quote } from "../source.ts";

const UNKNOWN = "unknown";

/** In order: a distilled or tuned model names its maker before the model that it started from. */
const WELL_KNOWN: [family: string, words: string][] = [
  ["deepseek", "deepseek"],
  ["anthropic", "anthropic|claude|opus|sonnet|haiku"],
  ["google", "google|gemini|gemma|palm|bison"],
  ["meta", "(?:code)?llama"],
  ["mistral", "mistral|mistralai|mixtral|codestral|ministral|magistral"],
  ["alibaba", "qwen|qwq"],
  ["xai", "grok"],
  ["microsoft", "phi"],
  ["cohere", "cohere|command-[ra]"],
  ["moonshot", "kimi"],
  ["zhipu", "(?:chat)?glm"],
  ["tii", "falcon"],
  ["openai", "chatgpt|gpt(?=-?(?:\\d|oss))|^(?:openai/)?o[134](?!\\d)|davinci"],
];

export function inferFamily(variant: string): string | undefined {
  return WELL_KNOWN.find(([, words]) =>
    new RegExp(`(?<![a-z])(?:${words})(?![a-z])`).test(variant.toLowerCase()),
  )?.[0];
}

/**
 * Settles each variant's family: the option's, else the file's, else the stored one, else a guess.
 * `inFile` has every variant of the file, with the family that its rows give, if any.
 */
export function settleFamilies(
  inFile: ReadonlyMap<string, string | undefined>,
  given: ReadonlyMap<string, string>,
  stored: readonly Variant[],
): { variants: Variant[]; notes: string[] } {
  const known = new Map(stored.map(({ name, family }) => [name, family]));
  const stray = [...given.keys()].find((name) => !inFile.has(name) && !known.has(name));
  if (stray !== undefined) {
    throw new GroundsealError(
      "usage",
      `--family names ${quote(stray)}, which is not a variant. Nothing was imported.`,
      `The file has ${[...inFile.keys()].slice(0, 30).map(quote).join(", ")}.`,
    );
  }

  // `OpenAI` beside `openai` would pass for two families in an audit.
  const spellings = new Map(stored.map(({ family }) => [family.toLowerCase(), family]));
  const notes: string[] = [];
  const variants = [...new Set([...inFile.keys(), ...given.keys()])].map((name) => {
    const before = known.get(name) === UNKNOWN ? undefined : known.get(name);
    const stated = given.get(name) ?? inFile.get(name) ?? before;
    const typed = stated ?? inferFamily(name) ?? UNKNOWN;
    const family = spellings.get(typed.toLowerCase()) ?? typed;
    spellings.set(family.toLowerCase(), family);
    if (stated === undefined) notes.push(guessNote(name, family));
    if (before && before !== family)
      notes.push(`${name} moves from family ${before} to ${family}.`);
    return importedVariant(name, family);
  });
  return { variants, notes };
}

function guessNote(name: string, family: string): string {
  return family === UNKNOWN
    ? `The family of ${name} is unknown. Import again with --family ${quote(`${name}=FAMILY`)}.`
    : `Going by its name, ${name} is of the family ${family}.`;
}
