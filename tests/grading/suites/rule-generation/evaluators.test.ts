import { describe, expect, it } from "vitest";
import { evaluate } from "../../../../core/grading/suites/rule-generation/check.ts";
import { overlap } from "../../../../core/grading/suites/rule-generation/importing/rule-case.ts";
import { readReply } from "../../../../core/grading/suites/rule-generation/read-reply.ts";
import { RuleGenerationCriterion } from "../../../../schemas/criteria/rule-generation.ts";

const RULE = {
  name: "Logs cleared",
  description: "Someone cleared a log.",
  query: 'FROM logs-* | WHERE event.code == "1102"',
  type: "esql",
  language: "esql",
  severity: "high",
  tags: ["windows"],
  riskScore: 73,
  interval: "5m",
  from: "now-9m",
  threat: [{ technique: "T1070" }, { technique: "T1070.001" }],
};
const REFERENCE = { severity: "high", riskScore: 73, techniques: ["T1070", "T1070.001"] };
const NESTED = [{ technique: [{ id: "T1070", subtechnique: [{ id: "T1070.001" }] }] }];
const NO_INDEX = { error: "Could not discover a suitable index for the query." };

function gradeOf(evaluator: string, reply: unknown, terms: object = {}) {
  const written = { check: "rule-generation", evaluator, ...REFERENCE, ...terms };
  const output = typeof reply === "string" ? reply : JSON.stringify(reply);
  return evaluate(RuleGenerationCriterion.parse(written), readReply(output));
}

describe("an evaluator", () => {
  it.each([
    ["query-syntax-validity", {}, 1, 1],
    ["query-syntax-validity", { query: "FROM logs | WHERE" }, 0, 0],
    ["query-syntax-validity", { query: "FROM * | LIMIT 1" }, 0, 0],
    ["query-syntax-validity", { query: "FROM * METADATA _id" }, 0, 1],
    ["query-syntax-validity", { query: 7 }, 0, 0],
    ["rule-type-language", {}, 1, 1],
    ["rule-type-language", { language: "eql" }, 0, 0],
    ["rule-type-language", { type: undefined }, 0, 1],
    ["severity-validity", { severity: "critical" }, 1, 1],
    ["severity-validity", { severity: "High" }, 0, 0],
    ["risk-score-validity", { riskScore: undefined, risk_score: 0 }, 1, 1],
    ["risk-score-validity", { riskScore: 101 }, 0, 0],
    ["risk-score-validity", { riskScore: "73" }, 0, 0],
    ["interval-format", { interval: "12h" }, 1, 1],
    ["interval-format", { interval: "5 minutes" }, 0, 0],
    ["lookback-gap", { from: "now-300s" }, 1, 1],
    ["lookback-gap", { interval: "1h" }, 0, 0],
    ["lookback-gap", { from: undefined }, 0, 0],
    ["field-coverage", { tags: [], name: " " }, 4 / 6, 4 / 6],
    ["field-coverage", { riskScore: 0 }, 1, 5 / 6],
    ["mitre-accuracy", { threat: NESTED }, 1, 2 / 3],
    ["mitre-accuracy", { threat: [{ technique: "t1070 Indicator Removal" }, "T1003"] }, 0.5, 0.5],
    [
      "mitre-accuracy",
      { threat: [{ technique: "T1070.001", subtechnique: "Clear Logs" }] },
      2 / 3,
      2 / 3,
    ],
    ["mitre-accuracy", { threat: null }, 0, 0],
    ["severity-match", {}, 1, 1],
    ["severity-match", { severity: "low" }, 0, 0],
    ["risk-score-match", {}, 1, 1],
    ["risk-score-match", { riskScore: 83 }, 0.5, 0.5],
    ["risk-score-match", { riskScore: 62 }, 0, 0],
  ])("%s scores %j as %d, and as %d when published", (id, change, honest, published) => {
    const scoreIn = (mode: string) => gradeOf(id, { ...RULE, ...change }, { mode }).metrics?.score;
    expect([scoreIn("default"), scoreIn("published")]).toEqual([honest, published]);
  });

  it("keeps precision and recall, and passes by its threshold", () => {
    const half = { ...RULE, threat: [{ technique: "T1070" }] };
    expect(gradeOf("mitre-accuracy", half, { threshold: 0.5 })).toMatchObject({
      outcome: "pass",
      metrics: { precision: 1, recall: 0.5 },
    });
    expect(gradeOf("mitre-accuracy", half, { threshold: 0.7 }).outcome).toBe("fail");
  });

  it.each([
    ["a fence", `Here {it} is:\n\`\`\`json\n${JSON.stringify(RULE, null, 2)}\n\`\`\`\nSee [1].`],
    ["a wrapper", { rule: RULE, error: null }],
    ["reasoning", `<think>{"error":"no"}</think>${JSON.stringify(RULE)}`],
  ])("finds the rule behind %s", (_, reply) => {
    expect(gradeOf("field-coverage", reply).outcome).toBe("pass");
  });

  const NA = "not-applicable";
  it.each([
    // The reply and the index; then a positive and a negative case, honestly and as published.
    [RULE, undefined, ["pass", "fail", "pass", "fail"]],
    [{ error: "These logs hold no timeouts." }, undefined, ["fail", "pass", NA, "pass"]],
    ["I cannot create this rule from these logs.", undefined, ["fail", "pass", NA, "pass"]],
    [
      { error: "Flow logs do not record HTTP 404 replies." },
      undefined,
      ["fail", "pass", NA, "pass"],
    ],
    ["Sorry, this data has no badge events.", undefined, ["fail", "pass", NA, "pass"]],
    ["I cannot detect it all. Try FROM a | WHERE b", undefined, ["fail", "fail", NA, "pass"]],
    ['{"name": "Cannot detect", "query": "FROM', undefined, ["fail", "fail", NA, "pass"]],
    [{ error: "TypeError: x is undefined" }, undefined, ["fail", "fail", NA, "pass"]],
    [{ error: "AttributeError: Index has no name" }, undefined, ["fail", "fail", NA, "pass"]],
    [{ error: "" }, undefined, ["fail", "fail", NA, "pass"]],
    [{ error: "No rule came back." }, undefined, ["fail", "fail", NA, "pass"]],
    ["", undefined, ["fail", "fail", NA, "pass"]],
    [NO_INDEX, undefined, [NA, NA, NA, "pass"]],
    [NO_INDEX, "absent", [NA, NA, NA, "pass"]],
    [NO_INDEX, "present", ["fail", "pass", NA, "pass"]],
  ])("decides whether it applies to %j when the index is %s", (reply, index, expected) => {
    const outcomes = ["default", "published"].flatMap((mode) => [
      gradeOf("severity-match", reply, { mode, index }).outcome,
      gradeOf("rejection", reply, { mode, index, negative: true }).outcome,
    ]);
    expect(outcomes).toEqual(expected);
  });
});

it.each([
  ["logs-aws.*", "logs-aws.cloudtrail-default", true],
  ["logs-*", "*-default", true],
  ["logs-a*", "logs-a", true],
  ["logs-aws.*", "logs-awsxcloudtrail", false],
  ["logs-a*", "logs-b*", false],
  ["*a", "*b", false],
  ["logs", "logs-a", false],
])("whether one index fits both %s and %s is %s", (left, right, expected) => {
  expect([overlap(left, right), overlap(right, left)]).toEqual([expected, expected]);
});
