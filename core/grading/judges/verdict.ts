import { JudgeVerdict } from "../../../schemas/judge.ts";
import { isJson, jsonValues, withoutReasoning } from "../../base/reading.ts";
import { isObject, type JsonObject } from "../../base/data.ts";
import { truncate } from "../../base/values.ts";

const FENCE = /^\s*```\w*|```\s*$/g;
/** Within a JSON string its quotation marks are escaped, so a quoted verdict does not match. */
const VERDICT_MEMBER = /"verdict"\s*:/g;

export function unsettled(reason: string): JudgeVerdict {
  return { verdict: "unsettled", reason, quotes: [] };
}

/**
 * Only the `verdict` member of a whole JSON object decides, and only outside reasoning blocks.
 * Of two that differ, neither does: one may be the run's own words, repeated by the judge.
 */
export function readVerdict(reply: string): JudgeVerdict {
  // A reasoning tag inside bare JSON is something that the judge quotes.
  const text = isJson(reply.replace(FENCE, "")) ? reply : withoutReasoning(reply);
  const stated = [...jsonValues(text)].filter(isObject).filter((it) => "verdict" in it);
  const verdicts = stated.map(verdictIn);
  const [last] = verdicts;
  const isWhole = stated.length === text.match(VERDICT_MEMBER)?.length;
  if (!last || !isWhole) {
    return unsettled(`The judge gave no clear verdict: ${JSON.stringify(truncate(reply, 200))}`);
  }
  const isOfOneMind = verdicts.every((other) => other?.verdict === last.verdict);
  return isOfOneMind ? last : unsettled("The judge's reply holds verdicts that differ.");
}

function verdictIn({ verdict, reason, quotes }: JsonObject): JudgeVerdict | undefined {
  return JudgeVerdict.safeParse({
    verdict: typeof verdict === "string" ? verdict.trim().toLowerCase() : undefined,
    reason: typeof reason === "string" ? reason : "",
    quotes: [quotes ?? []].flat().map((it) => (typeof it === "string" ? it : JSON.stringify(it))),
  }).data;
}
