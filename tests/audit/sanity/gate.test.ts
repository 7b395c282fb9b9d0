import { appendFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importCases } from "../../../core/grading/importing/import-cases.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { openWorkspace } from "../../../core/base/workspace/workspace.ts";
import { SanityReport } from "../../../schemas/sanity.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { openForGrading } from "../../../core/grading/grades/open-for-grading.ts";
import { matchupsOf } from "../../../core/audit/sanity/check-sanity.ts";
import { report } from "../../../core/results/scores/score.ts";

test("weaknesses are shown, block a certificate unless waived, and outlive the store", async () => {
  const place = await temporaryWorkspace();
  const { workspace, write, cli, root } = place;
  const ids = ["1", "2", "3", "4", "5", "6"];
  const rows = ids.map(
    (id) => `${id},Question ${id}.${id === "6" ? " The answer is k6." : ""},k${id}`,
  );
  const file = await write("../quiz.csv", ["id,input,expected", ...rows].join("\n"));
  await importCases(workspace, { dataset: "quiz", file });
  const answers = ["case,big,small", ...ids.map((id) => `${id},wrong,k${id}`)].join("\n");
  const families = new Map([
    ["big", "first"],
    ["small", "second"],
  ]);
  await importRuns(workspace, {
    dataset: "quiz",
    file: await write("../runs.csv", answers),
    wide: true,
    families,
  });
  await write(
    "datasets/quiz/plan.yaml",
    "goal: Quiz.\nenvironments: [default]\ncouncil: none\ngates: { stronger: { big: [small] } }\n",
  );
  const { pass, audit } = checkpointsOf(place, "quiz");
  await pass({ kind: "plan" });
  await audit();

  const inverted = "calls big stronger than small, but it does worse on 6 cases and better on 0";
  expect((await cli("status", "quiz")).stdout).toContain(inverted);
  const sanity = SanityReport.parse((await cli("sanity", "quiz", "--json")).json);
  expect(sanity.environments[0]?.weaknesses).toMatchObject([
    { check: "inverted-variants", case: null },
    { check: "leak-in-task", case: "6" },
  ]);
  expect(await (await workspace.store()).countRuns("quiz")).toBe(12);

  const certificate = { kind: "certificate", environment: "default", reason: "Known." } as const;
  await expect(pass(certificate)).rejects.toMatchObject({ problems: [{ code: "sanity" }] });
  await pass({ ...certificate, waive: ["sanity"] });

  await workspace.close();
  await rm(workspace.stateFolder, { recursive: true });
  await appendFile(join(root, "datasets/quiz/default/environment.yaml"), "# Edited.\n");
  const clone = checkpointsOf({ ...place, workspace: await openWorkspace(root) });
  await clone.audit();
  expect((await clone.look()).standing.environments[0]?.unmetGates).toEqual([
    { gate: "sanity", detail: expect.stringContaining(inverted) },
  ]);
});

test("an unsettled run counts against its variant in a matchup", async () => {
  const place = await temporaryWorkspace();
  const { workspace, write } = place;
  const key = "word ".repeat(2000);
  const cases = await write("../quiz.csv", `id,input,expected\n1,Why?,${key}\n`);
  await importCases(workspace, { dataset: "quiz", file: cases, check: "rouge-l" });
  // The first reply is too long to compare with the key.
  const file = await write("../runs.csv", `case,big,small\n1,${"word ".repeat(60_000)},${key}\n`);
  await importRuns(workspace, { dataset: "quiz", file, wide: true });
  await write(
    "datasets/quiz/plan.yaml",
    "goal: Quiz.\nenvironments: [default]\ncouncil: none\ngates: { stronger: { big: [small] } }\n",
  );
  await checkpointsOf(place, "quiz").pass({ kind: "plan" });
  const dataset = await openForGrading(workspace, "quiz", { provisional: true });
  const { variants } = await report(workspace, "quiz", { provisional: true });
  expect(variants.find(({ name }) => name === "big")).toMatchObject({ unsettled: 1 });
  expect(await matchupsOf(workspace, dataset, dataset.environments[0]!)).toEqual([
    { stronger: "big", weaker: "small", cases: 1, won: 0, lost: 1 },
  ]);
});
