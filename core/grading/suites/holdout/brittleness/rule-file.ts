import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { LineCounter } from "yaml";
import { GroundsealError } from "../../../../base/errors.ts";
import { parseYamlDocuments } from "../../../../base/data.ts";
import { decodeText } from "../../../../base/workspace.ts";
import { measureBrittleness, type Brittleness, type RuleLanguage } from "./measure.ts";

const BY_EXTENSION: Partial<Record<string, RuleLanguage>> = {
  ".sql": "sql",
  ".esql": "esql",
  ".mql": "mql",
  ".yml": "sigma",
  ".yaml": "sigma",
};

/** A YAML file is a Sigma rule, unless it has MQL under `source`, as Sublime's rules do. */
export async function measureFile(
  file: string,
  named?: RuleLanguage,
): Promise<Brittleness & { language: RuleLanguage }> {
  const text = await readFile(file).then(decodeText, () => undefined);
  if (text === undefined) {
    const message = `${file} does not exist, or is not a text file.`;
    throw new GroundsealError("invalid-input", message, "Check the path, and save it as UTF-8.");
  }
  const usual = BY_EXTENSION[extname(file).toLowerCase()];
  const source =
    usual === "sigma"
      ? parseYamlDocuments(text, { lineCounter: new LineCounter() })[0].get("source")
      : undefined;
  const mql = typeof source === "string" && (named ?? "mql") === "mql" ? source : undefined;
  const language = named ?? (mql === undefined ? usual : "mql");
  if (language === undefined) {
    const message = `The name of ${file} does not show its language.`;
    throw new GroundsealError("usage", message, "Add --language with sql, sigma, esql or mql.");
  }
  try {
    return { language, ...(await measureBrittleness(mql ?? text, language)) };
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
    const place = mql === undefined ? file : `${file}, in its source`;
    throw new GroundsealError(error.code, `${place}: ${error.message}`, error.hint);
  }
}
