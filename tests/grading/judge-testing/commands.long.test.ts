import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { labelRun } from "../../../core/grading/judge-testing/label-run.ts";
import { JudgeCertified, JudgeTest } from "../../../schemas/judge-test.ts";
import { pipelineIn } from "../../support/pipeline.ts";
import { jsonLines, judgedWorkspace, SOUND } from "./judged-workspace.ts";

test("a test that stops halfway pays only for the rest, and then certifies", async () => {
  const place = await judgedWorkspace();
  const { server, cli } = place;
  const pipeline = pipelineIn(place);
  const request = { judge: "strict", file: await place.write("e.jsonl", jsonLines(SOUND)) };
  const answer = server.script;
  server.script = (seen) => (seen.index < 20 ? answer(seen) : { status: 401 });
  await expect(pipeline.testJudge(request)).rejects.toMatchObject({ code: "model-rejected" });
  expect((await cli("judge", "certify", "strict", "--yes")).status).toBe(3);

  server.script = answer;
  server.requests.length = 0;
  await pipeline.testJudge(request);
  const repeated = await cli("judge", "test", "strict", "e.jsonl", "--json");
  expect(JudgeTest.parse(repeated.json)).toMatchObject({ examples: 50, falsePasses: 0, fresh: 50 });
  expect(server.requests).toHaveLength(30);

  const unconfirmed = await cli("judge", "certify", "strict");
  expect(unconfirmed).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("0 of 29 labelled fail"),
  });
  const certified = await cli("judge", "certify", "strict", "--yes", "--json");
  expect(JudgeCertified.parse(certified.json).pin).toBe(repeated.json.pin);
});

test("a labelled run becomes an example, and a second label replaces the first", async () => {
  const place = await judgedWorkspace();
  const { workspace, write } = place;
  await write("datasets/d/plan.yaml", "goal: g\nenvironments: [e]\njudge: { name: strict }\n");
  const criteria = [{ id: "sound", check: "judge", criterion: "It is sound." }];
  await write(
    "datasets/d/e/cases/all.jsonl",
    jsonLines([{ id: "c", task: { input: "Why?" }, truth: { criteria } }]),
  );
  const runs = await write("runs.csv", "case,variant,round,output\nc,v,1,poor\nc,v,2,convincing\n");
  await importRuns(workspace, { file: runs, dataset: "d" });

  const request = {
    dataset: "d",
    case: "c",
    variant: "v",
    criterion: "sound",
    label: "pass",
  } as const;
  await labelRun(workspace, { ...request, round: 2 });
  const flags = "--variant v --round 2 --criterion sound --label fail --json".split(" ");
  const { json } = await place.cli("judge", "label", "d", "c", ...flags);
  expect(json).toMatchObject({ was: "pass", examples: 1 });

  const example = JSON.parse(await readFile(join(place.root, json.file), "utf8"));
  expect(example).toMatchObject({
    criterion: "It is sound.",
    input: "Why?",
    output: "convincing",
    labelledBy: place.signer.name,
  });
  expect(await place.test([example])).toMatchObject({ falsePasses: 1, fresh: 1 });
  await expect(labelRun(workspace, { ...request, round: 3 })).rejects.toThrow(/no answered run/);
  await expect(labelRun(workspace, { ...request, criterion: "x" })).rejects.toThrow(
    /no criterion "x"/,
  );
});
