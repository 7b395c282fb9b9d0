import { expect, test } from "vitest";
import { compare } from "../../../core/results/comparing/compare.ts";
import { gate } from "../../../core/results/comparing/gate.ts";
import { allCases } from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { GroundsealError } from "../../../core/base/errors.ts";
import { importCases } from "../../../core/grading/importing/import-cases.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { openQuestions } from "../../../core/grading/verdicts/tally.ts";
import { replyKey } from "../../../core/grading/judges/judgement.ts";
import { questionText } from "../../../core/grading/judges/prompt.ts";
import { EXIT_STATUS } from "../../../schemas/error-codes.ts";
import { courtroom, says } from "../../grading/judges/courtroom.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { askForNoCouncil } from "../../support/small-dataset.ts";

const dataset = "essays";

async function refusalOf(attempt: Promise<unknown>) {
  const error = await attempt.catch((thrown: unknown) => thrown);
  if (!(error instanceof GroundsealError)) throw new Error("It was not refused.", { cause: error });
  const { code, message, hint } = error;
  return { status: EXIT_STATUS[code], code, message, hint };
}

test("compare and gate exit 3 across judge pins, even when the dataset's hash is the same", async () => {
  const place = await courtroom(() => says("fail"));
  const { workspace, write, judgeOf } = place;
  const cases = await write("../essays.csv", "id,input,expected\n1,Why?,Because\n2,How?,Thus\n");
  await importCases(workspace, { dataset, file: cases, check: "judge" });
  await askForNoCouncil(workspace, dataset);
  await importRuns(workspace, {
    dataset,
    file: await write("../runs.csv", "case,alpha,beta\n1,sound,wrong\n2,sound,sound\n"),
    wide: true,
    families: new Map([
      ["alpha", "first"],
      ["beta", "second"],
    ]),
  });
  async function seat(model: string) {
    const [judge, store] = [await judgeOf(`models: [${model}]`), await workspace.store()];
    const placed = allCases(await openDataset(workspace, dataset));
    for await (const question of openQuestions({ store, dataset, judge, cases: placed })) {
      const text = says(question.output === "sound" ? "pass" : "fail");
      const reply = { version: 1, model, ending: "complete", text, seconds: 1 } as const;
      await store.addSeatReply(replyKey(judge, 0, questionText(question)), reply);
    }
  }
  const { pin } = checkpointsOf(place, dataset);
  const refused = {
    status: 3,
    code: "not-comparable",
    message: expect.stringContaining("different judge pins"),
  };

  await seat("a");
  const firstHash = await pin();
  expect(await compare(workspace, dataset, "essays@v1:alpha", "beta")).toMatchObject({ worse: 1 });

  await seat("b");
  const drifted = expect.stringContaining("not the one that was pinned");
  expect(await compare(workspace, dataset, "alpha", "beta")).toMatchObject({
    provisional: true,
    judge: { doubts: expect.arrayContaining([drifted]) },
  });
  expect(await refusalOf(gate(workspace, dataset, "beta", { baseline: "alpha" }))).toMatchObject({
    status: 3,
    hint: drifted,
  });

  expect(await pin()).toBe(firstHash);
  for (const [baseline, candidate] of [
    ["essays@v1:alpha", "beta"],
    ["essays@v2:alpha", "essays@v1:beta"],
  ] as const) {
    expect(await refusalOf(compare(workspace, dataset, baseline, candidate))).toMatchObject(
      refused,
    );
    expect(await refusalOf(gate(workspace, dataset, candidate, { baseline }))).toMatchObject(
      refused,
    );
  }
  expect(await compare(workspace, dataset, "essays@v2:alpha", "beta")).toMatchObject({ worse: 1 });
});
