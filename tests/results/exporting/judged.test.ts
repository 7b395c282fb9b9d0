import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { allCases } from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { exportRuns } from "../../../core/results/exporting/runs/export-runs.ts";
import { recompute } from "../../../core/results/exporting/statement/recompute.ts";
import { proposeResults } from "../../../core/results/exporting/statement/sign-results.ts";
import { importCases } from "../../../core/grading/importing/import-cases.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { openQuestions } from "../../../core/grading/verdicts/tally.ts";
import { replyKey } from "../../../core/grading/judges/judgement.ts";
import { questionText } from "../../../core/grading/judges/prompt.ts";
import { openWorkspace } from "../../../core/base/workspace/workspace.ts";
import { courtroom, says } from "../../grading/judges/courtroom.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { askForNoCouncil } from "../../support/small-dataset.ts";

test("a judge's verdicts travel with the runs, but an uncertified judge's are not signed", async () => {
  const place = await courtroom(() => says("fail"));
  const { workspace, write, judge, git, folder } = place;
  const dataset = "essays";
  const cases = await write("../essays.csv", "id,input,expected\n1,Why?,Because\n2,How?,Thus\n");
  await importCases(workspace, { dataset, file: cases, check: "judge" });
  await askForNoCouncil(workspace, dataset);
  const file = await write("../runs.csv", "case,alpha,beta\n1,sound,wrong\n2,sound,sound\n");
  const families = new Map([
    ["alpha", "first"],
    ["beta", "second"],
  ]);
  await importRuns(workspace, { dataset, file, wide: true, families });
  const store = await workspace.store();
  const work = { store, dataset, judge, cases: allCases(await openDataset(workspace, dataset)) };
  for await (const question of openQuestions(work)) {
    const reply = says(question.output === "sound" ? "pass" : "fail");
    const key = replyKey(judge, 0, questionText(question));
    await store.addSeatReply(key, {
      version: 1,
      model: "a",
      ending: "complete",
      text: reply,
      seconds: 1,
    });
  }
  const exported = async () => text((await exportRuns(workspace, dataset)).text);
  // Nothing is graded before the plan is approved, so there is no verdict to send yet.
  expect(await exported()).not.toContain('"outcome":"pass"');
  await checkpointsOf(place, dataset).pin();
  const runs = await write("../runs.jsonl", await exported());
  expect(await exported()).toContain('"outcome":"pass"');
  await expect(proposeResults(workspace, dataset)).rejects.toThrow("provisional");

  await git("clone", "--quiet", ".", "../clone");
  const clone = await openWorkspace(join(folder, "clone"));
  onTestFinished(() => clone.close());
  await importRuns(clone, { dataset, file: runs });
  const { claims } = await recompute(clone, dataset, {});
  expect(claims).toMatchObject({
    judge: { pin: judge.pin },
    variants: [{ passed: 2 }, { passed: 1 }],
  });
  expect(claims).toEqual((await recompute(workspace, dataset, {})).claims);
});
