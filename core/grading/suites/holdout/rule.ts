import type { EnvironmentFile } from "../../../../schemas/environment.ts";
import type { FeedRule } from "../../../../schemas/holdout.ts";
import { readField, withoutReasoning } from "../../../base/reading.ts";
import { sha256, shortHash } from "../../../base/data.ts";
import { dialectOf, languagesOf, type Rule } from "../../../environments/evidence.ts";

export type WrittenRule = Pick<FeedRule, "language" | "text">;

export function isRunnable(
  definition: EnvironmentFile,
  language: string,
): language is Rule["language"] {
  return languagesOf(dialectOf(definition)).includes(language);
}

/** Names a rule by its text, however that is spaced. */
export function fingerprint(text: string): string {
  return shortHash(sha256(text.trim().replace(/\s+/g, " ")));
}

/** A rule that the environment can run is recognised. One in another `language` is taken at its word. */
export function ruleIn(
  definition: EnvironmentFile,
  reply: string,
  language?: string,
): WrittenRule | undefined {
  if (language === undefined || isRunnable(definition, language)) {
    return dialectOf(definition).rules?.readRule(reply);
  }
  const visible = withoutReasoning(reply);
  const field = readField(visible, "rule") ?? visible;
  const fenced = [...field.matchAll(/```[\w|-]*[ \t]*\r?\n([^]*?)```/g)].at(-1)?.[1];
  const text = (fenced ?? field).trim();
  return text === "" ? undefined : { language, text };
}
