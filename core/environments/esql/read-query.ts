import { isJson, readField, withoutReasoning } from "../../base/reading.ts";
import { parseJson } from "../../base/data.ts";
import { parseEsql } from "./parse.ts";

const USUAL_FIELDS = ["query", "esql", "rule.query"];
const FENCED = /(`{3,8}|~{3,8})[ \t]{0,9}(?:([\w|-]*)[ \t]*\r?\n|es\|?ql )?([^]*?)(?:\1|$)/gi;
const ESQL_LABEL = /^es\|?ql$/i;
const INLINE = /^`([^]+)`$/;
const TAGGED = /^<(query|esql|answer)>([^]*)<\/\1>$/i;
const LEAD_IN = /^[^\r\n]*:[ \t]*\r?\n/;
const PROSE_BEFORE = /^(?:es\|ql|[^|]){0,2000}?(?:[.!][ \t]*\r?\n|:)\s*(?=(?:from|row|ts)\s)/i;
const PROSE_AFTER = /\n\r?\n(?:This|The|It|Note|Explanation)\b[^|]{0,2000}$/;
const IN_SENTENCE = /^[^`|]*`((?:from|row|ts)\s[^`]+)`[^`|]*$/i;
const OPENS_AS_QUERY = /^\s*(?:(?:from|row|show|ts|set|promql)\b|\/[/*])/i;

/**
 * The query that a reply commits to, sound or not: a JSON field, the last fenced block that is meant
 * as one, or the reply itself. An earlier draft never makes up for a broken final query.
 */
export function readQuery(reply: string, field?: string): string | undefined {
  // The strings of a sound query may hold what looks like a fence, a tag or JSON.
  if (field === undefined && parseEsql(reply).ok) return reply;
  const isWhole = isJson(reply) || jsonString(reply) !== undefined;
  const text = isWhole ? reply : withoutReasoning(reply);
  if (field !== undefined) return queryIn(readField(text, field) ?? "");
  const quoted = jsonString(text);
  if (quoted !== undefined) return queryIn(quoted);
  const inJson = USUAL_FIELDS.map((name) => readField(text, name)).find((value) => value);
  if (isJson(text)) return queryIn(inJson ?? "");
  return fencedQuery(text) ?? queryIn(inJson ?? "") ?? bareQuery(text);
}

function queryIn(text: string): string | undefined {
  return parseEsql(text).ok ? text : (fencedQuery(text) ?? bareQuery(text));
}

function jsonString(text: string): string | undefined {
  return text.trimStart().startsWith('"')
    ? (parseJson(text.trim()) as string | undefined)
    : undefined;
}

function fencedQuery(text: string): string | undefined {
  const blocks = [...text.matchAll(FENCED)]
    .map(([, , label = "", body = ""]) => ({ label, body: jsonString(body) ?? body }))
    .filter(({ body }) => body.trim() !== "" && !isJson(body));
  const meant = blocks.findLast(
    ({ label, body }) => ESQL_LABEL.test(label) || OPENS_AS_QUERY.test(body),
  );
  return meant ? meant.body : bareQuery(blocks.at(-1)?.body ?? "");
}

function bareQuery(text: string): string | undefined {
  const query = withoutProse(text.trim().replace(TAGGED, "$2").trim());
  const hasPipe = query.replace(/es\|ql/gi, "").includes("|");
  return hasPipe || OPENS_AS_QUERY.test(query) ? query : undefined;
}

function withoutProse(text: string): string {
  const rest = OPENS_AS_QUERY.test(text) ? text : text.replace(PROSE_BEFORE, "");
  const query = rest.replace(LEAD_IN, "").replace(PROSE_AFTER, "").trim().replace(INLINE, "$1");
  return OPENS_AS_QUERY.test(query) ? query : query.replace(IN_SENTENCE, "$1");
}
