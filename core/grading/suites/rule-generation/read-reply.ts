import { jsonTexts, withoutReasoning } from "../../../base/reading.ts";
import { isObject, parseJson } from "../../../base/data.ts";
import type { Fields } from "./fields.ts";

/** Why no rule came back. Only a `refusal` is a decision of the agent's. */
export type Absence = "refusal" | "missing-index" | "breakdown" | "unreadable";

export type Reply = { kind: "rule"; rule: Fields } | { kind: Absence };

const RULE_FIELDS = ["query", "name", "description", "severity", "riskScore", "risk_score"];
const MISSING_INDEX = /could not discover a suitable index/i;
/** How machinery words its failures. A refusal may well speak of errors or timeouts in logs. */
const BREAKDOWN = [
  /\b(?:timed out|(?:request|gateway|connection) timeout|socket hang up|fetch failed)\b/i,
  /\b(?:internal (?:server )?error|unexpected (?:error|token)|unknown error|traceback)\b/i,
  /\b(?:rate limit(?:ed| exceeded| reached)|too many requests|service unavailable|bad gateway)\b/i,
  /\b(?:HTTP|status(?: code)?):? [45]\d\d\b/i,
  /\b(?:[A-Z][a-z]+){1,5}(?:Error|Exception)\b|\bE(?:CONN[A-Z]+|TIMEDOUT|NOTFOUND|PIPE)\b/,
  /\blast action is not\b|^\W*(?:error|timeout|crash(?:ed)?|no rule came back)?\W*$/i,
];
const DECLINING =
  /\b(?:cannot|can['’]t|could not|unable to|not possible to|won['’]t) (?:be )?(?:creat|generat|writ|build|built|detect|support)/i;
/** A reason that lies in the data. It may go on to name the statuses or exceptions that are lacking. */
const DATA_LACKS =
  /\b(?:data|logs?|events|index|indices|source|telemetry)\b[^.:\n]{0,60}?\b(?:(?:do|does)(?: not|n['’]t) (?:contain|hold|include|have|record|capture|support)|(?:contains?|holds?|has|have|records?) no|lacks?)\b/i;
/** Whatever else it says, a reply with one of these tried to give a rule. */
const ATTEMPT = /```|"query"\s*:|\|\s*(?:WHERE|STATS|EVAL)\s/i;
const WORDS_READ = 2000;

/** The last rule or error in a reply: bare, fenced, amid prose, or under `rule`. */
export function readReply(output: string): Reply {
  const answer = withoutReasoning(output);
  for (const text of [output, ...jsonTexts(answer)]) {
    const reply = replyIn(parseJson(text));
    if (reply) return reply;
  }
  const isDeclined = [MISSING_INDEX, DECLINING, DATA_LACKS].some((sign) => sign.test(answer));
  return { kind: isDeclined && !ATTEMPT.test(answer) ? absenceOf(answer) : "unreadable" };
}

function replyIn(value: unknown): Reply | undefined {
  if (!isObject(value)) return undefined;
  const rule = isObject(value.rule) ? value.rule : value;
  const error = isObject(value.error) ? value.error.message : value.error;
  if (typeof error === "string" && !rule.query) return { kind: absenceOf(error) };
  return RULE_FIELDS.some((field) => field in rule) ? { kind: "rule", rule } : undefined;
}

function absenceOf(message: string): Absence {
  if (MISSING_INDEX.test(message)) return "missing-index";
  const opening = message.slice(0, WORDS_READ);
  const lack = DATA_LACKS.exec(opening);
  const cause = lack ? opening.slice(0, lack.index + lack[0].length) : opening;
  return BREAKDOWN.some((sign) => sign.test(cause)) ? "breakdown" : "refusal";
}
