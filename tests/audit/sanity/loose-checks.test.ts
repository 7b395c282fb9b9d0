import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { showReview } from "../../../cli/views/review.ts";
import { showSanity } from "../../../cli/views/sanity.ts";
import { sanityReport } from "../../../core/audit/sanity/check-sanity.ts";
import { looseChecks } from "../../../core/audit/sanity/loose-checks.ts";
import type { PlacedCase } from "../../../core/dataset/loading/dataset.ts";
import { importCases } from "../../../core/grading/importing/import-cases.ts";
import { prepareReview } from "../../../core/pipeline/checkpoints/review.ts";
import { Case } from "../../../schemas/case.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

const ADDRESSES = ["10.0.0.1", "10.0.0.2", "10.0.0.3"];
const PROSE =
  "The attacker reused a stolen session to read the mailbox, and then hid the replies from its owner";

const weaknessesOf = (criterion: object, keys = ADDRESSES) =>
  looseChecks(
    keys.map((expected, at) => {
      const truth = { criteria: [{ ...criterion, expected }] };
      const content = Case.parse({ id: `q${at}`, task: { input: "Which was it?" }, truth });
      return { caseId: content.id, content } as PlacedCase;
    }),
  );

test.each([{}, { field: "source" }])("`contains` passes all three bad agents, with %j", (more) => {
  const found = {
    cases: ["q0", "q1", "q2"],
    reason: expect.stringMatching(/Use `short-answer`\.$/),
  };
  expect(weaknessesOf({ check: "contains", ...more })).toMatchObject([
    { check: "denied-key", ...found },
    { check: "every-key", ...found },
    { check: "near-miss", ...found },
  ]);
});

test.each([
  { check: "exact" },
  { check: "short-answer" },
  { check: "pattern", pattern: "Answer: (\\S+)" },
])("%j passes none", (criterion) => {
  expect(weaknessesOf(criterion)).toEqual([]);
});

test("a pattern that takes the last address passes only a denial", () => {
  const pattern = "\\d+(?:\\.\\d+){3}";
  expect(weaknessesOf({ check: "pattern", pattern })).toMatchObject([{ check: "denied-key" }]);
});

test("a key in prose is sent to a judge", () => {
  expect(weaknessesOf({ check: "contains" }, [PROSE])).toMatchObject([
    { check: "denied-key", reason: expect.stringContaining("Use `judge`") },
  ]);
});

async function imported(check: string | undefined, keys = ADDRESSES) {
  const place = await temporaryWorkspace();
  const rows = keys.map((expected, at) => JSON.stringify({ input: `Question ${at}`, expected }));
  const file = await place.write("../quiz.jsonl", rows.join("\n"));
  const { notes } = await importCases(place.workspace, { dataset: "quiz", file, check });
  return { ...place, ...checkpointsOf(place), notes };
}

describe("a dataset under `contains`", () => {
  const certificate = {
    kind: "certificate",
    environment: "default",
    waive: ["audit"],
    reason: "No runs.",
  } as const;

  test("meets its gate, with a warning in `sanity` and at `certify`", async () => {
    const { workspace, pass, audit, look } = await imported("contains");
    await pass({ kind: "plan" });
    await audit();
    const report = await sanityReport(workspace, "quiz");
    expect(report.met).toBe(true);
    const review = await prepareReview(workspace, await look(), certificate);
    for (const text of [showSanity(report), showReview(review)])
      expect(text).toMatch(/WARNING.*\n.*denied-key.*3 cases.*short-answer/);
  });

  test("is refused a certificate if its plan asks for that", async () => {
    const { workspace, root, pass, audit } = await imported("contains");
    await appendFile(join(root, "datasets/quiz/plan.yaml"), "gates: { looseChecks: refuse }\n");
    await pass({ kind: "plan" });
    await audit();
    expect((await sanityReport(workspace, "quiz")).met).toBe(false);
    await expect(pass(certificate)).rejects.toMatchObject({ problems: [{ code: "sanity" }] });
  });
});

test.each([
  [true, "contains", ADDRESSES],
  [true, "contains", ["jsmith", "mgarcia"]],
  [true, undefined, ADDRESSES],
  [false, "short-answer", ADDRESSES],
  [false, "exact", ["yes", "no", "yes"]],
  [false, "contains", [PROSE]],
])("that an import names `short-answer` is %s under %s for %j", async (isNamed, check, keys) => {
  const { notes } = await imported(check, keys);
  expect(notes.some((note) => note.includes("--check short-answer"))).toBe(isNamed);
});
