import type { Environment } from "../../dataset/loading/dataset.ts";
import type { EvidenceView } from "../engine/engine.ts";
import { GroundsealError } from "../../base/errors.ts";
import { sigmaToSql } from "./translate.ts";

/** The translation for a person, to whom a bad rule is an error. */
export async function requireSigmaSql(
  view: EvidenceView,
  { definition }: Environment,
  rule: string,
  file?: string,
): Promise<string> {
  const translated = sigmaToSql(rule, (await view.describe()).tables, definition.sigma);
  if (translated.ok) return translated.sql;
  const message = file === undefined ? translated.message : `${file}: ${translated.message}`;
  throw new GroundsealError("invalid-input", message, "docs/sigma.md says what a rule may hold.");
}
