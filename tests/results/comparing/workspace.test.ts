import { expect, test } from "vitest";
import { compare } from "../../../core/results/comparing/compare.ts";
import { gate } from "../../../core/results/comparing/gate.ts";
import { compareVersions } from "../../../core/results/comparing/movement.ts";
import { allCases } from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { makeRun } from "../../../core/running/runs/identity.ts";
import { Comparison, GateResult, Movement } from "../../../schemas/comparison.ts";
import { exactCase, PROVISIONAL, quiz } from "../../grading/graded-dataset.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { askForNoCouncil } from "../../support/small-dataset.ts";

test("an earlier state of a variant is reached by the start of its hash", async () => {
  const { workspace } = await quiz([exactCase("a", "yes")]);
  const { caseId, taskHash } = allCases(await openDataset(workspace, "quiz"))[0]!;
  await (
    await workspace.store()
  ).addRuns("quiz", async (writer) => {
    for (const [digit, output] of [
      ["a", "no"],
      ["b", "yes"],
    ] as const) {
      const [hash, parts] = [digit.repeat(64), { model: "same", prompt: digit }];
      await writer.putVariant({ hash, name: "agent", family: "f", kind: "model", parts });
      await writer.addRun(
        makeRun({ caseId, taskHash, variantHash: hash, round: 1 }, { outcome: "answered", output }),
      );
    }
  });

  expect(
    Comparison.parse(await compare(workspace, "quiz", "agent@aa", "agent", PROVISIONAL)),
  ).toMatchObject({
    provisional: true,
    difference: 1,
    changedParts: ["prompt"],
    baseline: { passRate: 0, complete: true },
    flips: [{ case: "a" }],
  });
  await expect(compare(workspace, "quiz", "agent@c", "agent", PROVISIONAL)).rejects.toMatchObject({
    code: "not-found",
    hint: expect.stringMatching(/agent@a+, agent@b+ \(current\)/),
  });
  await expect(gate(workspace, "quiz", "agent", { baseline: "agent@aa" })).rejects.toMatchObject({
    code: "unpinned",
  });
});

test("versions are not compared as agents are, and a moved score is split by cause", async () => {
  const place = await quiz(
    ["a", "b", "c", "d"].map((id) => exactCase(id, "yes")),
    { isApproved: false },
  );
  const { workspace } = place;
  await askForNoCouncil(place, "quiz");
  await place.addRuns(
    ["a", "b", "c", "d"].flatMap((id) => [
      { case: id, output: id < "c" ? "yes" : "no" },
      { case: id, output: "yes", variant: "beta" },
    ]),
  );
  const { pin } = checkpointsOf(place);
  await pin();
  const passed = await place.cli(
    "gate",
    "quiz",
    "beta",
    "--baseline",
    "alpha",
    "--floor",
    "1=90%",
    "--json",
  );
  expect([passed.status, GateResult.parse(passed.json).outcome]).toEqual([0, "passed"]);
  const unsure = await place.cli("gate", "quiz", "alpha", "--baseline", "beta");
  expect([unsure.status, unsure.stdout]).toEqual([1, expect.stringContaining("INCONCLUSIVE")]);

  await place.writeCases([
    exactCase("a", "yes"),
    exactCase("b", "yes"),
    exactCase("c", "no"),
    exactCase("e", "yes"),
  ]);
  await place.addRuns(["alpha", "beta"].map((variant) => ({ case: "e", output: "yes", variant })));
  await pin();

  await expect(compare(workspace, "quiz", "quiz@v1:alpha", "alpha")).rejects.toMatchObject({
    code: "not-comparable",
  });
  expect(
    Movement.parse(await compareVersions(workspace, "quiz", "alpha", { from: 1, to: 2 })),
  ).toMatchObject({
    change: 0.5,
    causes: [
      { cause: "added", cases: { cases: ["e"] }, change: 0.125 },
      { cause: "dropped", cases: { cases: ["d"] }, change: 0.125 },
      { cause: "truth", cases: { cases: ["c"] }, change: 0.25 },
    ],
  });
});
