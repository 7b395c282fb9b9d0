import { describe, expect, test } from "vitest";
import { defects, grade, keys, UNPARSED } from "./grading.ts";

describe("exact", () => {
  const benign = { check: "exact", expected: "benign" };

  test.each([
    " Benign.\n",
    "**benign**",
    '"benign"',
    "```text\nbenign\n```",
    "Why.\n**Answer:** benign",
    "**Answer: benign**",
    "<think>malicious?</think>benign",
    "malicious?</think>\nbenign",
    "<Thinking>a<think>b</think>c</Thinking>benign",
    "benign<think>or is it",
  ])("%j is benign", (reply) => {
    expect(grade(benign, reply)).toEqual({ outcome: "pass", answer: "benign" });
  });

  test("other words, other digits and, when asked, other letter case fail", () => {
    expect(grade(benign, "not benign")).toEqual({ outcome: "fail", answer: "not benign" });
    expect(grade({ ...benign, expected: "1.10" }, "1.1").outcome).toBe("fail");
    expect(grade({ ...benign, caseSensitive: true }, "Benign").outcome).toBe("fail");
    expect(grade(benign, "<think>benign")).toEqual(UNPARSED);
  });

  test("long answers are shortened and stay apart", () => {
    const long = "x".repeat(5000);
    const criterion = { check: "exact", expected: `${long}a` };
    const [right, wrong] = [grade(criterion, `${long}a`), grade(criterion, `${long}b`)];
    expect([right.outcome, wrong.outcome]).toEqual(["pass", "fail"]);
    expect(right.answer).toHaveLength(120);
    expect(right.answer).not.toBe(wrong.answer);
    expect(keys(criterion)).toEqual([right.answer]);
  });
});

describe("field", () => {
  const verdict = { check: "exact", expected: "benign", field: "result.verdict" };
  const json = '{"result": {"verdict": "benign", "why": "a } and a \\" [sic"}}';

  test.each([
    json,
    `Here {it} is [1:\n\`\`\`json\n${json}\n\`\`\`\nSee [2].`,
    `{"result": {"verdict": "malicious"}} Correction: ${json}`,
    '{"note": "<think>", "result.verdict": "benign"}',
  ])("is found in %j", (reply) => {
    expect(grade(verdict, reply).outcome).toBe("pass");
  });

  test.each(["benign", json.slice(0, -1), '{"result": {"verdict": null}}', `<think>${json}`])(
    "is missing from %j",
    (reply) => expect(grade(verdict, reply)).toMatchObject(UNPARSED),
  );

  test("keeps every digit, reads lists, and sees no inherited names", () => {
    const big = { check: "number", expected: "9007199254740993", field: "0.n" };
    expect(grade(big, '[{"n": 9007199254740993}]').outcome).toBe("pass");
    const ports = { check: "set", expected: "80, 443", field: "ports" };
    expect(grade(ports, '{"ports": [443, 80]}').outcome).toBe("pass");
    expect(grade({ ...verdict, field: "constructor" }, json)).toMatchObject(UNPARSED);
  });
});

describe("contains", () => {
  const criterion = { check: "contains", expected: "Pass the hash", accept: ["", "PtH"] };

  test("finds the key or an alternative, but not in reasoning, and never a blank one", () => {
    expect(grade(criterion, `${"so ".repeat(99)}pass\nthe  hash`)).toEqual({ outcome: "pass" });
    expect(grade(criterion, "PTH!")).toEqual({ outcome: "pass", answer: "pth!" });
    expect(grade(criterion, "<think>PtH</think>No")).toEqual({ outcome: "fail", answer: "no" });
    expect(defects(criterion)).toEqual(["The accepted alternative is empty."]);
  });
});

describe("pattern", () => {
  const key = (pattern: string, expected: string) => ({ check: "pattern", pattern, expected });

  test("the last match is the answer", () => {
    const cwe = key("CWE-\\d+", "CWE-79");
    expect(grade(cwe, "Not CWE-20 but cwe-79.")).toEqual({ outcome: "pass", answer: "CWE-79" });
    expect(grade(cwe, "CWE-79? CWE-798")).toEqual({ outcome: "fail", answer: "CWE-798" });
    expect(grade(cwe, "Error")).toEqual(UNPARSED);
  });

  test.each([
    ["CWE-(\\d+)", "79"],
    ["CWE-(?<id>\\d+)", "CWE-79"],
    ["(?<=CWE-)\\d+", "79"],
    ["#(\\d+)|CWE-(\\d+)", "79"],
  ])("/%s/ accepts the key %s", (pattern, expected) => {
    expect(grade(key(pattern, expected), "It is CWE-79")).toEqual({
      outcome: "pass",
      answer: "79",
    });
    expect(defects(key(pattern, expected))).toEqual([]);
  });

  test("a key that cannot match and a broken expression are defects", () => {
    expect(defects(key("CWE-(\\d+)", "XSS"))).toEqual([expect.stringContaining("never match")]);
    expect(defects(key("CWE-(", "79"))).toEqual([expect.stringContaining("Unterminated group")]);
    expect(grade(key("CWE-(", "79"), "79").outcome).toBe("unsettled");
  });

  test.each([
    ["(a+)+$", `${"a".repeat(60)}!`],
    ["a*a*a*b", "a".repeat(100_000)],
  ])("/%s/ is stopped and leaves the grade unsettled", (pattern, reply) => {
    expect(grade(key(pattern, "a"), reply).outcome).toBe("unsettled");
  });
});

describe("number", () => {
  const key = (expected: string, tolerance = 0) => ({ check: "number", expected, tolerance });

  test.each([
    ["1,234,567.50", "1234567.5"],
    ["1 000", "1000"],
    ["12,34,567", "1234567"],
    ["−.5", "-0.5"],
    ["-$5.00", "-5"],
    ["+1.5E3", "1500"],
    ["1.5 × 10^-3", "0.0015"],
    ["-0", "0"],
    ["12ms", "12"],
    ["About 9.8 m/s^2.", "9.8"],
    ["7.5 out of 10", "7.5"],
    ["7.5 under CVSS v3.1", "7.5"],
    ["It is 42 (6 times 7).", "42"],
    ["Answer: 3 hosts in 2 subnets", "3"],
    ["Answer: 6 * 7 = 42", "42"],
    ["8\n\nFrom 2 runs of 4", "8"],
    ["5 for CVE-2024-1234", "5"],
    ["\\boxed{1{,}000}", "1000"],
  ])("%j is %s", (reply, answer) => {
    expect(grade(key(answer), reply)).toEqual({ outcome: "pass", answer });
  });

  test.each([
    "X",
    "5 or 6",
    "5-6",
    "between 5 and 6",
    "10.0.0.6",
    "3,14",
    "1/6",
    "1e999999999",
    "Of 6 hosts.\nAnswer: unknown",
  ])("%j is no answer", (reply) => expect(grade(key("6"), reply)).toEqual(UNPARSED));

  test("comparison is exact, at the edge of the tolerance too", () => {
    expect(grade(key("9007199254740992"), "9007199254740993").outcome).toBe("fail");
    expect(grade(key("0.3", 0.1), "0.4").outcome).toBe("pass");
    expect(grade(key("0.3", 0.1), "0.40000000000000000001").outcome).toBe("fail");
    expect(grade(key("1", 1e-7), "0.9999999").outcome).toBe("pass");
  });

  test("a key must be one number", () => {
    expect(["high", "5 or 6", "12 ms"].map((typed) => defects(key(typed)).length)).toEqual([
      1, 1, 0,
    ]);
  });
});

describe("set", () => {
  const criterion = { check: "set", expected: "Impact, Command and Control, Execution" };
  const answer = "command and control, execution, impact";

  test.each([
    "execution; impact; impact; command and control",
    "Command and Control, Impact, and Execution.",
    "Command and Control, Impact and Execution",
    "I saw:\n- **Impact**\n- Execution\n- Command and Control\nThat is all.",
    'Tactics:\n```json\n["Impact", "Execution", "Command and Control"]\n```',
    "Some thought, first.\nAnswer: [Impact, Execution, Command and Control]",
  ])("%j is the same set", (reply) => {
    expect(grade(criterion, reply)).toEqual({ outcome: "pass", answer });
  });

  test("a missing or extra item fails, and the empty set differs from silence", () => {
    expect(grade(criterion, "Impact, Execution").outcome).toBe("fail");
    expect(grade(criterion, `${answer}, discovery`).outcome).toBe("fail");
    expect(grade({ check: "set", expected: '["a, b"]' }, "a, b").outcome).toBe("fail");
    expect(grade({ check: "set", expected: "[]" }, "None.").outcome).toBe("pass");
    expect(grade({ check: "set", expected: "[]" }, " ")).toEqual(UNPARSED);
  });
});
