import { readFile, stat } from "node:fs/promises";
import { basename, extname, relative, sep } from "node:path";
import { z } from "zod";
import type { Problem } from "../../../../../schemas/error.ts";
import type { FeedRule } from "../../../../../schemas/holdout.ts";
import { readRule } from "../../../../environments/languages.ts";
import { decodeText, NOT_UNICODE, parseYamlFile, type Parsed } from "../../../../base/workspace.ts";
import { badInput, filesAt } from "./input.ts";

const MAX_RULE_BYTES = 1 << 20;
const RULE_FILE = /\.(sql|mql|esql|kql|eql|spl|ya?ml)$/i;

const Text = z.string().optional();
const Described = z.looseObject({
  id: Text,
  name: Text,
  title: Text,
  description: Text.nullable(),
  language: Text,
  query: Text,
  source: Text,
  detection: z.unknown().optional(),
});

export interface FoundRule extends FeedRule {
  path: string;
  /** The id that its file gives it, by which a hit list may name it too. */
  ownId?: string;
}

/** A rule's id is its path in the feed, without the ending. */
export async function readFeed(folder: string, notes: string[]): Promise<FoundRule[]> {
  const rules = new Map<string, FoundRule>();
  const problems: Problem[] = [];
  for (const path of await filesAt(folder)) {
    if (!RULE_FILE.test(path)) {
      notes.push(`${path} is no rule file, and was passed over.`);
      continue;
    }
    const inside = relative(folder, path) || basename(path);
    const id = inside.replace(RULE_FILE, "").replaceAll(sep, "/").normalize("NFC");
    const read = await readRuleFile(path, id);
    const twin = rules.get(id);
    if (!read.ok) problems.push(...read.problems);
    else if (twin) problems.push({ path, message: `has the same name as ${twin.path}` });
    else rules.set(id, { ...read.value, id, path });
  }
  if (rules.size + problems.length === 0) problems.push({ path: folder, message: "holds no rule" });
  if (problems.length > 0) throw badInput(problems);
  return [...rules.values()];
}

type Content = Omit<FoundRule, "id" | "path">;

async function readRuleFile(path: string, id: string): Promise<Parsed<Content>> {
  const refuse = (message: string): Parsed<Content> => ({
    ok: false,
    problems: [{ path, message }],
  });
  if ((await stat(path)).size > MAX_RULE_BYTES) return refuse("is over 1 MiB");
  const bytes = await readFile(path);
  const whole = decodeText(bytes)?.replace(/\r\n?/g, "\n").trim();
  if (!whole) return refuse(whole === undefined ? NOT_UNICODE : "is empty");
  const ending = extname(path).slice(1).toLowerCase();
  if (!/^ya?ml$/.test(ending)) return { ok: true, value: { name: id, ...written(ending, whole) } };

  const parsed = parseYamlFile(path, bytes, Described);
  if (!parsed.ok) return parsed;
  const { name, title, description, language, query, source, detection, id: ownId } = parsed.value;
  const about = { name: name ?? title ?? id, description: description?.trim(), ownId };
  if (detection !== undefined) return { ok: true, value: { ...about, ...written("sigma", whole) } };
  const text = query ?? source;
  if (!text) return refuse("has none of `detection`, `query` and `source`");
  const usual = query === undefined ? "mql" : "sql";
  return { ok: true, value: { ...about, ...written(language?.toLowerCase() ?? usual, text) } };
}

function written(language: string, text: string): Pick<FeedRule, "language" | "text"> {
  // eslint-disable-next-line no-restricted-syntax -- A feed's file states it, and no environment.
  return { language, text: language === "sql" ? (readRule(text)?.text ?? text) : text.trim() };
}
