import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { grade } from "../../../core/grading/grades/grade.ts";
import { importCases } from "../../../core/grading/importing/import-cases.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { report } from "../../../core/results/scores/score.ts";
import { pipelineIn } from "../../support/pipeline.ts";
import { askForNoCouncil } from "../../support/small-dataset.ts";
import { courtroom, says } from "./courtroom.ts";

const CASES = "id,input,expected\n1,Which file dumped the passwords?,mimikatz.exe\n";
const RUNS = "case,right,wrong,vague\n1,It was mimikatz.exe.,It was rubeus.exe.,It was Mimikatz.\n";

it("asks the judge only about the short answers that code cannot settle", async () => {
  const place = await courtroom(() => says("pass"));
  const { workspace, write, server, signer } = place;
  const file = await write("../cases.csv", CASES);
  await importCases(workspace, { dataset: "d", file, check: "short-answer", judge: "strict" });
  await askForNoCouncil(workspace, "d");
  const families = new Map(["right", "wrong", "vague"].map((name) => [name, name]));
  const runs = await write("../runs.csv", RUNS);
  await importRuns(workspace, { dataset: "d", file: runs, wide: true, families });

  await pipelineIn(place).approvePlan("d", { signer });

  expect(server.requests).toHaveLength(1);
  expect(JSON.stringify(server.requests)).toContain("It was Mimikatz.");
  const { judge } = await grade(workspace, "d", { provisional: true });
  expect(judge).toMatchObject({ missingVerdicts: 0 });
  const { variants } = await report(workspace, "d", { provisional: true });
  const passed = Object.fromEntries(variants.map(({ name, passed }) => [name, passed]));
  expect(passed).toEqual({ right: 1, wrong: 0, vague: 1 });

  const plan = await readFile(join(place.root, "datasets/d/plan.yaml"), "utf8");
  await write("datasets/d/plan.yaml", plan.replace(/^judge:.*\n/m, ""));
  const { environments } = await openDataset(workspace, "d");
  expect(environments[0]?.problems).toMatchObject([
    { message: expect.stringContaining("criterion answer needs a judge") },
  ]);
});
