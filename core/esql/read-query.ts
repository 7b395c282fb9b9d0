import { isJson, readField } from "../grading/reading/json.ts";
import { withoutReasoning } from "../grading/reading/reasoning.ts";
import { parseEsql } from "./parse.ts";

const USUAL_FIELDS = ["query", "esql", "rule.query"];
const FENCED = /(`{3,8}|~{3,8})(?:([\w|-]*)[ \t]*\r?\n)?([^]*?)(?:\1|$)/g;
const ESQL_LABEL = /^es\|?ql$/i;
const INLINE = /^`([^]+)`$/;
const LEAD_IN = /^[^\r\n]*:[ \t]*\r?\n/;
const OPENS_AS_QUERY = /^\s*(?:(?:from|row|show|ts|set|promql)\b|\/[/*])/i;

/**
 * The query that a reply commits to, sound or not: a JSON field, the last fenced block that is meant
 * as one, or the reply itself. An earlier draft never makes up for a broken final query.
 */
export function readQuery(reply: string, field?: string): string | undefined {
  // The strings of a sound query may hold what looks like a fence, a tag or JSON.
  if (field === undefined && parseEsql(reply).ok) return reply;
  const text = isJson(reply) ? reply : withoutReasoning(reply);
  if (field !== undefined) return queryIn(readField(text, field) ?? "");
  const inJson = USUAL_FIELDS.map((name) => readField(text, name)).find((value) => value);
  if (isJson(text)) return queryIn(inJson ?? "");
  return fencedQuery(text) ?? queryIn(inJson ?? "") ?? bareQuery(text);
}

function queryIn(text: string): string | undefined {
  return parseEsql(text).ok ? text : (fencedQuery(text) ?? bareQuery(text));
}

function fencedQuery(text: string): string | undefined {
  const blocks = [...text.matchAll(FENCED)]
    .map(([, , label = "", body = ""]) => ({ label, body }))
    .filter(({ body }) => body.trim() !== "" && !isJson(body));
  const meant = blocks.findLast(
    ({ label, body }) => ESQL_LABEL.test(label) || OPENS_AS_QUERY.test(body),
  );
  return meant ? meant.body : bareQuery(blocks.at(-1)?.body ?? "");
}

function bareQuery(text: string): string | undefined {
  const query = text.trim().replace(LEAD_IN, "").trim().replace(INLINE, "$1");
  const hasPipe = query.replace(/es\|ql/gi, "").includes("|");
  return hasPipe || OPENS_AS_QUERY.test(query) ? query : undefined;
}
