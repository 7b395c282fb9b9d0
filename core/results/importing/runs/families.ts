import type { Variant } from "../../../../schemas/run.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { importedVariant } from "../../../running/runs.ts";
import { groupBy, quote, truncate, unique } from "../../../base/values.ts";

const UNKNOWN = "unknown";

/** In order: a distilled or tuned model names its maker before the model that it started from. */
const WELL_KNOWN: [family: string, words: string][] = [
  ["deepseek", "deepseek"],
  ["anthropic", "anthropic|claude|opus|sonnet|haiku"],
  ["google", "google|gemini|gemma|palm|bison"],
  ["meta", "(?:code)?llama"],
  ["mistral", "mistral|mistralai|mixtral|codestral|ministral|magistral"],
  ["qwen", "qwen|qwq"],
  ["xai", "grok"],
  ["microsoft", "phi"],
  ["cohere", "cohere|command-[ra]"],
  ["moonshot", "kimi"],
  ["zhipu", "(?:chat)?glm"],
  ["tii", "falcon"],
  ["openai", "chatgpt|gpt(?=-?(?:\\d|oss))|^(?:openai/)?o[134](?!\\d)|davinci"],
];

function makerOf(variant: string): string | undefined {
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
  requireFreeNames([...inFile.keys(), ...given.keys()], stored);
  const known = new Map(stored.map(({ name, family }) => [name, family]));
  const stray = [...given.keys()].find((name) => !inFile.has(name) && !known.has(name));
  if (stray !== undefined) {
    throw new GroundsealError(
      "usage",
      `--family names ${quote(stray)}, which is not a variant. Nothing was imported.`,
      `The file has ${[...inFile.keys()].slice(0, 30).map(quote).join(", ")}.`,
    );
  }

  const stated = new Map(known);
  for (const [name, family] of [...inFile, ...given]) if (family) stated.set(name, family);
  for (const [name, family] of stated) if (family === UNKNOWN) stated.delete(name);

  // `OpenAI` beside `openai` would pass for two families in an audit.
  const spellings = new Map(stored.map(({ family }) => [family.toLowerCase(), family]));
  const variants = unique([...inFile.keys(), ...given.keys()]).map((name) => {
    const typed = stated.get(name) ?? guessFamily(name, stated);
    const family = spellings.get(typed.toLowerCase()) ?? typed;
    spellings.set(family.toLowerCase(), family);
    return importedVariant(name, family);
  });
  const guessed = variants.filter(({ name }) => !stated.has(name));
  const twins = twinNotes([...inFile.keys()], [...known.keys()]);
  return { variants, notes: [...twins, ...guessNotes(guessed), ...moveNotes(variants, known)] };
}

/** One model under two spellings has its runs split, and agrees with itself in an audit. */
function twinNotes(imported: readonly string[], stored: readonly string[]): string[] {
  const folded = (name: string): string =>
    name
      .normalize("NFKC")
      .replace(/\p{DI}/gu, "")
      .toUpperCase()
      .toLowerCase();
  return [...groupBy(unique([...stored, ...imported]), folded).values()]
    .filter((names) => names.length > 1 && names.some((name) => imported.includes(name)))
    .map(
      (names) =>
        `Warning: ${names.map(quote).join(" and ")} differ only in letter case or Unicode form, ` +
        "and count as separate variants. If they are one, import its runs again under one name.",
    );
}

/** An imported variant would supersede one that ran here under its name, and hide its runs. */
function requireFreeNames(names: readonly string[], stored: readonly Variant[]): void {
  const taken = stored.find(({ name, kind }) => kind !== "imported" && names.includes(name));
  if (!taken) return;
  throw new GroundsealError(
    "invalid-input",
    `${quote(taken.name)} is ${taken.kind === "outside" ? "an" : "a"} ${taken.kind} variant that runs here. Nothing was imported.`,
    "Give the imported runs another name, in the file or with --variant.",
  );
}

/** Follows what the user called this maker's other models, lest one maker pass for two. */
function guessFamily(variant: string, stated: ReadonlyMap<string, string>): string {
  const maker = makerOf(variant);
  if (maker === undefined) return UNKNOWN;
  return [...stated].find(([sibling]) => makerOf(sibling) === maker)?.[1] ?? maker;
}

function guessNotes(guessed: readonly Variant[]): string[] {
  const byWhether = groupBy(guessed, ({ family }) => family === UNKNOWN);
  return [...byWhether].map(([isUnknown, variants]) => {
    const names = truncate(variants.map(({ name }) => name).join(", "), 200);
    return isUnknown
      ? `No family is known for ${names}. An audit needs it: import again with --family VARIANT=FAMILY.`
      : `The family was guessed from the name for ${names}. --family VARIANT=FAMILY corrects it.`;
  });
}

function moveNotes(variants: readonly Variant[], known: ReadonlyMap<string, string>): string[] {
  return variants.flatMap(({ name, family }) => {
    const before = known.get(name) ?? family;
    return before === family ? [] : [`${name} moves from the family ${before} to ${family}.`];
  });
}
