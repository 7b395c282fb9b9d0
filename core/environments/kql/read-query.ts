import { isJson, readField, withoutReasoning } from "../../base/reading.ts";

const USUAL_FIELDS = ["exclusion", "rule.query", "query", "kql", "rule", "detection"];

/** A closing fence ends its line, which the backticks of a multi-line string seldom do. */
const FENCED = /(`{3,8}|~{3,8})[ \t]{0,9}(?:([\w-]*)[ \t]*\n)?([^]*?)(?:\1(?![ \t]*[`|,;)])|$)/g;
const KQL_LABEL = /^(?:kql|kusto)$/i;
const INLINE = /`([^`\n]+)`/g;

const NAME = String.raw`(?:[A-Za-z_]\w*|\[ *(?:"[^"\n]+"|'[^'\n]+') *\])`;
const CALL = String.raw`(?:\([^\n|]{0,400}\))?`;
const STATEMENT = String.raw`let +${NAME} *=|set +\w+ *[=;]|declare +(?:query_parameters|pattern)\b|(?:union|search|find|print|evaluate)[ \n]|(?:datatable|externaldata) *\(|range +\w+ +from\b`;
const SOURCE = String.raw`${NAME}${CALL}(?:\.${NAME}${CALL}){0,2}`;
const GAP = String.raw`(?:\s|//[^\n]*\n)`;
const OPENING = String.raw`(?:${STATEMENT}|${SOURCE}${GAP}{0,200}\|)`;
const OPENS_AS_QUERY = new RegExp(String.raw`^(?:${GAP}|\()*${OPENING}`);
const ONLY_SOURCE = new RegExp(String.raw`^${GAP}*${SOURCE};?\s*$`);
const START_IN_PROSE = new RegExp(String.raw`(?<=^[ \t]{0,16}|: )${OPENING}`, "m");
const END_IN_PROSE = /\n[ \t]*\n(?=[A-Z][a-z]*[ ,'][^\n|]*[.:!][ \t]*$)/m;

/**
 * The KQL that a reply commits to, sound or not: a JSON field, the last fenced block that is meant as
 * a query, or bare text. An earlier draft never makes up for a broken final query.
 */
export function readKql(reply: string, field?: string): string | undefined {
  const text = (isJson(reply) ? reply : withoutReasoning(reply)).replaceAll("\r\n", "\n");
  if (field !== undefined) return inField(readField(text, field));
  // The strings of a bare query may hold what looks like a fence or JSON.
  if (OPENS_AS_QUERY.test(text)) return amidProse(text);
  const named = USUAL_FIELDS.map((name) => inField(readField(text, name))).find(Boolean);
  if (isJson(text)) return named;
  return fenced(text) ?? named ?? inline(text) ?? amidProse(text);
}

function inField(text = ""): string | undefined {
  return isQuery(text) ? tidy(text) : (fenced(text) ?? amidProse(text));
}

function isQuery(text: string): boolean {
  return OPENS_AS_QUERY.test(text) || ONLY_SOURCE.test(text);
}

function fenced(text: string): string | undefined {
  const meant = [...text.matchAll(FENCED)].findLast(
    ([, , label = "", body = ""]) =>
      body.trim() !== "" &&
      (KQL_LABEL.test(label) || (label === "" ? isQuery(body) : OPENS_AS_QUERY.test(body))),
  );
  return meant && tidy(meant[3] ?? "");
}

function inline(text: string): string | undefined {
  const spans = [...text.matchAll(INLINE)].map(([, span = ""]) => span);
  return spans.findLast((span) => OPENS_AS_QUERY.test(span))?.trim();
}

function amidProse(text: string): string | undefined {
  const from = OPENS_AS_QUERY.test(text) ? 0 : text.search(START_IN_PROSE);
  return from < 0 ? undefined : tidy(text.slice(from).split(END_IN_PROSE, 1)[0] ?? "");
}

/** So that an operator can follow it, and equal queries are equal texts. */
function tidy(query: string): string {
  return query.trim().replace(/;(\s*\/\/[^\n"']*)?$/, "");
}
