import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDataset } from "../../../../core/grading/loading/load.ts";
import { readStored, SOURCE_IDS_FILE } from "../../../../core/grading/suites/holdout/files.ts";
import { measureRule } from "../../../../core/grading/suites/holdout/measure-rule.ts";
import { truthOf } from "../../../../core/grading/suites/holdout/truth.ts";
import { SourceIdsFile } from "../../../../schemas/holdout.ts";
import { temporaryWorkspace } from "../../../support/workspace.ts";

test("a holdout dataset in the first version of its formats is still read", async () => {
  const { workspace, root } = await temporaryWorkspace();
  await cp(join(import.meta.dirname, "../../../fixtures/holdout-1"), root, { recursive: true });
  const { snapshot, environments } = await openDataset(workspace, "mail");
  const truth = await truthOf(snapshot, environments[0]!);
  const expert = truth.expert("gift-cards");
  expect(await measureRule(truth, expert, expert)).toMatchObject({ hits: 6, score: 0.8 });
  expect([...truth.answerHits.values()]).toEqual([expert.hits]);
  const { ids } = await readStored(snapshot, `corpus/${SOURCE_IDS_FILE}`, SourceIdsFile);
  expect(ids).toHaveLength(26);
});
