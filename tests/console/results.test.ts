import { rm } from "node:fs/promises";
import { expect, test } from "vitest";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { importQuiz } from "../support/small-dataset.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { consoleIn } from "./support.ts";

const dataset = "quiz";

test("results need an approved plan, and are pinned only while the files equal the pin", async () => {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  const { call } = await consoleIn(place);
  const results = () => call("GET /api/results", { dataset });
  await expect(results()).rejects.toMatchObject({ code: "out-of-order" });

  const hash = await checkpointsOf(place).pin();
  expect(await results()).toMatchObject({
    hash,
    provisional: false,
    pin: { version: 1 },
    variants: [
      { name: "alpha", passRate: 0.75 },
      { name: "beta", passRate: 0.5 },
    ],
  });
  const { items } = await call("GET /api/results/cases", { dataset, limit: 2 });
  expect(items).toMatchObject([
    { case: "s1", scores: [{ passed: 0 }, { passed: 0 }] },
    { case: "n2", scores: [{ passed: 1 }, { passed: 0 }] },
  ]);

  const stray = await place.write("datasets/quiz/north/evidence/stray.txt", "new");
  expect(await results()).toMatchObject({
    provisional: true,
    pin: null,
    cautions: expect.arrayContaining([
      expect.stringContaining("differ from pinned version 1 (north/evidence/stray.txt was added)"),
    ]),
  });
  await rm(stray);
  expect(await results()).toMatchObject({ provisional: false });
});

test("held-back cases count and are never named, and no response lists every case", async () => {
  const place = await temporaryWorkspace();
  const ids = ["secret", ...Array.from({ length: 199 }, (_, n) => `open-${n}`)];
  const truth = { criteria: [{ check: "exact", expected: "yes" }] };
  const cases = ids.map((id, n) => ({
    id,
    type: `t${n}`,
    costly: "Like secret.",
    task: { input: id },
    truth,
  }));
  await place.write(
    "datasets/quiz/e/cases/all.jsonl",
    cases.map((one) => JSON.stringify(one)).join("\n"),
  );
  await place.write(
    "datasets/quiz/plan.yaml",
    "goal: g\nenvironments: [e]\ncouncil: none\nrounds: 1\nheldBack: [secret]\n",
  );
  const file = await place.write(
    "../runs.csv",
    `case,variant,output\n${ids.map((id) => `${id},v,no\n`).join("")}`,
  );
  await importRuns(place.workspace, { file, dataset });
  await checkpointsOf(place).pass({ kind: "plan" });
  const { call } = await consoleIn(place);

  const overview = await call("GET /api/results", { dataset });
  const costly = await call("GET /api/results/costly", { dataset, limit: 200 });
  const heat = await call("GET /api/results/cases", { dataset, limit: 200 });
  expect(overview).toMatchObject({
    cases: 200,
    variants: [{ costlyFailures: 200 }],
    heldBack: { cases: 1, costlyFailures: 1, rates: [0] },
  });
  expect([costly.total, heat.total]).toEqual([199, 199]);
  expect(JSON.stringify([overview, costly, heat])).not.toContain("secret");
  expect(JSON.stringify(overview)).not.toContain("open-");
  expect(overview.splits.find(({ by }) => by === "type")?.largest).toHaveLength(20);
});
