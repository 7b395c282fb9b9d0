import type { FeedRule } from "../../../../schemas/holdout.ts";
import { readRule } from "../../../environments/dialects/read-rule.ts";
import { readField } from "../../../base/replies/json.ts";
import { withoutReasoning } from "../../../base/replies/reasoning.ts";
import { sha256, shortHash } from "../../../base/system/hash.ts";

export type WrittenRule = Pick<FeedRule, "language" | "text">;

export function isRunnable(language: string): language is "sql" | "sigma" {
  return language === "sql" || language === "sigma";
}

/** Names a rule by its text, however that is spaced. */
export function fingerprint(text: string): string {
  return shortHash(sha256(text.trim().replace(/\s+/g, " ")));
}

/** SQL and Sigma are recognised. A reply in another `language` is taken at its word. */
export function ruleIn(reply: string, language = "sql"): WrittenRule | undefined {
  if (isRunnable(language)) return readRule(reply);
  const visible = withoutReasoning(reply);
  const field = readField(visible, "rule") ?? visible;
  const fenced = [...field.matchAll(/```[\w|-]*[ \t]*\r?\n([^]*?)```/g)].at(-1)?.[1];
  const text = (fenced ?? field).trim();
  return text === "" ? undefined : { language, text };
}
