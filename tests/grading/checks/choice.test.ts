import { expect, test } from "vitest";
import { defects, grade, keys, QUESTION, UNPARSED } from "./grading.ts";

const key = (expected: string, more = {}) => ({ check: "choice", expected, ...more });

test.each([
  "Answer: C",
  "**C**",
  "$C$",
  "(c)",
  "c.",
  "[C]",
  "C) Some option",
  "c) other words",
  "Option C",
  "A is tempting, and so is B.\r\n\r\nC\r\n",
  "**Answer:** C",
  "ANSWER: $C$",
  "answer: c",
  "The correct answer is:\n\nC) Some option",
  "The answer is (C), not A.",
  "$\\boxed{\\text{C}}$",
  "Answer: A\nOn reflection, the final answer is C.",
  "<answer>C</answer>",
  '{"answer": "C"}',
  "Some option.",
  "Answer: some option",
  "I think C is correct.",
  "I would choose C",
  "C\n\nA) is too weak\nB) is too broad",
  "C) Some option\nWhy:\nA) no\nB) no\nC) yes\nD) no",
  "C, because a log is kept.",
  "Answer: C, A is wrong",
  "<think>Answer: A</think>C",
  "The answer is C. The wrong answer is A.",
  "```\nC\n```",
  "The answer is C. This answer is based on the documentation.",
])("%j is read as C", (reply) => {
  expect(grade(key("C"), reply)).toEqual({ outcome: "pass", answer: "C" });
});

test.each([
  "",
  "ANSWER: Don't know",
  "A or B",
  "Answer: A or B",
  "The answer is (A) or (B).",
  "A/B",
  "Answer:\nA\nB\nC\nD",
  "Answer: C, D",
  "A, B, C, D",
  "A\nB\nC\nD",
  QUESTION,
  "A) Audit B) A firewall C) Some option",
  "A. Audit B. A firewall C. Some option",
  "Answer:\nA) Audit\nB) A firewall",
  "E",
  "A) Audit or C) Some option",
  "A good question.",
  "Answer: a guess would be unfair",
  "I don't know",
  "The answer is not D.",
  "It is not (D).",
  "D) is wrong",
  "<think>Answer: D",
  "Answer: D\nAnswer: unknown",
  "Answer: D-Link",
  "A or\nD",
])("%j is no answer", (reply) => {
  expect(grade(key("D"), reply)).toEqual(UNPARSED);
});

test("letters inside an option's text are not taken for the answer", () => {
  expect(grade(key("B"), "Answer: A firewall").answer).toBe("B");
  expect(grade(key("D"), "D) Both (A) and (B)").answer).toBe("D");
});

test("any letter can answer a task that lists no options", () => {
  const task = "Reply T, F or X.";
  expect(grade(key("T"), "**F**", task)).toEqual({ outcome: "fail", answer: "F" });
  expect(grade(key("T"), "I cannot say", task)).toEqual(UNPARSED);
  expect(defects(key("X"), task)).toEqual([]);
  expect(defects(key("benign"), task)).toEqual([expect.stringContaining("`choices`")]);
});

test.each([
  ["Benign.", "benign"],
  ["Verdict: MALICIOUS, though it looks benign", "malicious"],
  ["This activity is benign.", "benign"],
  ["This is not benign.", undefined],
  ["benign or malicious", undefined],
])("with words for choices, %j is read as %s", (reply, answer) => {
  expect(grade(key("benign", { choices: ["benign", "malicious"] }), reply).answer).toBe(answer);
});

test("keys are read like replies, and alternatives pass", () => {
  expect(keys(key("b", { accept: ["Audit", "(B)"] }))).toEqual(["B", "A"]);
  expect(grade(key("B", { accept: ["A"] }), "A").outcome).toBe("pass");
});

test("a key that names an absent or blank option is a defect", () => {
  expect(defects(key("E"))).toEqual(['The key "E" is not one of the options (A, B, C, D).']);
  for (const task of ["Q? A) x B) C) z", "Q?\nA. x\nB.\nC. z", "Q? A) x, B) nan, or C) z"]) {
    expect(defects(key("B"), task)).toEqual(['The key "B" names a blank option.']);
    expect(defects(key("C"), task)).toEqual([]);
  }
});

test("the options are the task's last list, unless that list sits inside an option", () => {
  expect(defects(key("C"), "A. x\nB. y\nC. z\nAnswer: C\n\nA. yes\nB. no")).toHaveLength(1);
  expect(defects(key("D"), "Q? A) x B) y C) z D) Both A) and B)")).toEqual([]);
});
