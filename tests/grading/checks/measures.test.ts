import { describe, expect, test } from "vitest";
import { defects, grade, UNPARSED } from "./grading.ts";

describe("rouge-l", () => {
  const expected = "An attacker could read files outside the web root, or crash the PLC.";
  const criterion = { check: "rouge-l", expected };

  // From Python's rouge-score 0.1.2.
  test.each([
    ["An attacker could crash the PLC or read files.", 0.5454545454545455, "pass"],
    ["AN ATTACKER could read files—outside the web_root!", 0.8181818181818181, "pass"],
    ["Reading a file crashes PLCs", 0, "fail"],
    ["the the the the", 0.23529411764705882, "fail"],
    ["Un attaquant pourrait arrêter le PLC (v2.1)", 0.09090909090909093, "fail"],
  ])("%j scores as in rouge-score", (reply, rougeL, outcome) => {
    expect(grade(criterion, reply)).toMatchObject({
      outcome,
      metrics: { rougeL: expect.closeTo(rougeL, 12) },
    });
  });

  test("the best key counts, and a score at the threshold passes", () => {
    const short = { ...criterion, accept: ["a b c d"] };
    expect(grade({ ...short, threshold: 0.75 }, "a b c e").outcome).toBe("pass");
    expect(grade({ ...short, threshold: 0.76 }, "a b c e").outcome).toBe("fail");
  });

  test("saying nothing counts as 0 in the mean", () => {
    expect(grade(criterion, " … ")).toEqual({ ...UNPARSED, metrics: { rougeL: 0 } });
    expect(grade(criterion, "I don't know.")).toMatchObject({
      abstained: true,
      metrics: { rougeL: 0 },
    });
  });

  test("a key without a token is a defect, and texts past the limit are unsettled", () => {
    expect(defects({ check: "rouge-l", expected: "…?" })).toHaveLength(1);
    const long = "word ".repeat(10_001);
    expect(grade({ check: "rouge-l", expected: long }, long).outcome).toBe("unsettled");
  });
});

describe("cvss", () => {
  const LOCAL = "AV:L/AC:L/PR:N/UI:R/S:U/C:H/I:H/A:H";
  const REMOTE = "AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H";
  const byScore = { check: "cvss", expected: "7.8" };
  const byVector = { check: "cvss", expected: `CVSS:3.1/${LOCAL}` };

  test.each([
    "7.8",
    "**7.80**",
    "7.8 (High)",
    "7.8/10",
    "CVSS v3.1: 7.8",
    "The score of this flaw is 7.8, not 9.8.",
    "The CVSS 3.1 base score is 7.8, on a scale from 0.0 to 10.0.",
    "Base Score: 7.8\nImpact score: 5.9\nExploitability score: 1.8",
    "Base score = roundup(5.87 + 1.83) = 7.8",
    "**Score:**\n7.8\n\nIt is lower than 9.8 because it is local.",
    '{"baseScore": 7.8, "version": "3.1"}',
    "\\boxed{7.8}",
    "<think>9.8?</think>I would put it at 7.8 overall.",
    LOCAL,
    `cvss:3.0/${LOCAL.toLowerCase()}.`,
    `**CVSS:3.1/${LOCAL}/E:U/RL:O**`,
    `(${LOCAL.split("/").reverse().join(" / ")})`,
    `Not ${REMOTE} but\n${LOCAL}\nAV:L/AC:L means local and easy.`,
  ])("%j is 7.8, whichever form the key has", (reply) => {
    for (const criterion of [byScore, byVector]) {
      expect(grade(criterion, reply)).toEqual({
        outcome: "pass",
        answer: "7.8",
        metrics: { mad: 0 },
      });
    }
  });

  test.each([
    "",
    "CVSS:3.1/AV:L/AC:L/PR:N/UI:R/S:U/C:H/I:H",
    "CVSS:3.1/AV:L/AC:L/PR:N/UI:R/S:U/C:H/I:H/A:X",
    `${LOCAL}/AV:N`,
    `CVSS:5.0/${LOCAL}`,
    `${REMOTE}\nNo: CVSS:3.1/AV:L/AC:L/PR`,
    "The score is 7.5 or 7.8",
    "11.2",
    "-1.5",
    "For example, if your answer is 7.8, enter",
    "Do not round your answer to more than 2 decimal places.",
    "The CVSS v3 score is a number between 0.0 and 10.0",
  ])("%j is unparsed, and has no deviation", (reply) => {
    for (const criterion of [byScore, byVector]) expect(grade(criterion, reply)).toEqual(UNPARSED);
  });

  test.each([
    ["AV:N/AC:L/Au:N/C:P/I:P/A:P", "7.5"],
    ["CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", "9.3"],
    ["AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:H/A:H", "10"],
    ["AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:N", "0"],
  ])("%s scores %s", (vector, score) => {
    expect(grade({ check: "cvss", expected: score }, vector).outcome).toBe("pass");
  });

  test("repeating the vector that the task asks to score is no answer", () => {
    const task = `Score ${LOCAL}.`;
    expect(grade(byScore, `The vector is ${LOCAL}.`, task)).toEqual(UNPARSED);
    expect(grade(byScore, `The score for ${LOCAL} is 5.5.`, task).metrics).toEqual({ mad: 2.3 });
  });

  test("where the key is a vector, the reply's vector counts before its score", () => {
    expect(grade(byVector, `${REMOTE}\nScore: 7.8`, `Like ${REMOTE}`).metrics).toEqual({ mad: 2 });
  });

  test("the tolerance is exact, and an unreadable key is a defect", () => {
    expect(grade({ ...byScore, tolerance: 0.3 }, "8.1").outcome).toBe("pass");
    expect(grade({ ...byScore, tolerance: 0.3 }, "8.2").outcome).toBe("fail");
    expect(defects({ check: "cvss", expected: "AV:N/AC:L" })).toHaveLength(1);
    expect(defects(byVector)).toEqual([]);
  });
});

describe("abstaining", () => {
  const choice = { check: "choice", expected: "D", abstain: "X" };

  test("the abstaining choice is apart from a wrong one, and right where it is the key", () => {
    expect(grade(choice, "Answer: X")).toEqual({ outcome: "fail", answer: "X", abstained: true });
    expect(grade(choice, "B")).toEqual({ outcome: "fail", answer: "B" });
    expect(grade({ ...choice, expected: "X" }, "X")).toEqual({ outcome: "pass", answer: "X" });
  });

  test.each(["ANSWER: Don't know", "Sorry, I do not know.", "I’m not sure. I have no data."])(
    "%j abstains",
    (reply) => {
      expect(grade(choice, reply)).toEqual({ ...UNPARSED, abstained: true });
      expect(grade({ ...choice, expected: "X" }, reply).outcome).toBe("pass");
      expect(grade({ check: "cvss", expected: "5" }, reply).abstained).toBe(true);
    },
  );

  test.each(["A\nB\nC\nD\nX", "X\nA\nB", "I don't know. Maybe so.", "X or B", ""])(
    "%j does not pass for an abstention",
    (reply) => expect(grade({ ...choice, expected: "X" }, reply)).toEqual(UNPARSED),
  );
});

test("a long reply of one repeated piece is graded", () => {
  for (const piece of [" ", "1.", "score ", "score: ", "AV:N/", "for example ", "\n", "*"]) {
    const reply = `x${piece.repeat(200_000 / piece.length)}x`;
    for (const check of ["cvss", "rouge-l"]) {
      expect(grade({ check, expected: "7.7" }, reply).outcome).toBe("fail");
    }
  }
});
