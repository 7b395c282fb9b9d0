import type { Circumstances } from "../../../../schemas/criteria/rule-generation.ts";
import type { Grade } from "../../../../schemas/grade.ts";
import type { Absence } from "./read-reply.ts";

/** The `answer` of a grade that was skipped for this claim. */
export const MISSING_INDEX = "missing index";

export const NEGATIVE_CASE = notApplicable("On a negative case only Rejection applies.");

const FAILURES: Record<Absence, string> = {
  refusal: "The agent refused a request that the data supports.",
  "missing-index": "The agent says that it found no index, but the environment has one.",
  breakdown: "The agent broke down, which is neither a rule nor a refusal.",
  unreadable: "The reply holds neither a rule nor a refusal.",
};

export function notApplicable(reason: string): Grade {
  return { outcome: "not-applicable", reason };
}

/** What an evaluator of rules makes of a run that has none, on a case that asks for one. */
export function withoutRule(absence: Absence, { mode, index }: Circumstances): Grade {
  if (absence === "missing-index" && (mode === "published" || index !== "present"))
    return skipped(index);
  return mode === "published" ? notApplicable("No rule came back.") : failed(absence);
}

/** What Rejection makes of a run that has no rule, on a negative case. */
export function asRejection(absence: Absence, { mode, index }: Circumstances): Grade {
  const passed: Grade = { outcome: "pass", metrics: { score: 1 } };
  if (mode === "published" || absence === "refusal") return passed;
  if (absence !== "missing-index") return failed(absence);
  // Where the named data is there, it is true that none of it suits the request.
  return index === "present" ? passed : skipped(index);
}

function skipped(index: Circumstances["index"]): Grade {
  const check = {
    absent: "The environment has none.",
    present: "The environment has one, which the published mode ignores.",
    unknown: "That is unconfirmed, since the environment's indices are not known.",
  }[index ?? "unknown"];
  return { ...notApplicable(`The agent found no suitable index. ${check}`), answer: MISSING_INDEX };
}

function failed(absence: Absence): Grade {
  const grade: Grade = { outcome: "fail", reason: FAILURES[absence], metrics: { score: 0 } };
  return absence === "unreadable" ? { ...grade, unparsed: true } : grade;
}
