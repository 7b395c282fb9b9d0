import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sanityReport } from "../../../../core/audit/sanity/check-sanity.ts";
import { checkpointsOf } from "../../../support/checkpoints.ts";
import { temporaryWorkspace } from "../../../support/workspace.ts";
import { importExample } from "./example.ts";

const CASES = "datasets/mail/corpus/cases/holdout.jsonl";

test("the example is sound, and loose terms let rules pass that understand nothing", async () => {
  const place = await temporaryWorkspace();
  await importExample(place);
  await checkpointsOf(place, "mail").pass({ kind: "plan" });
  const weaknesses = async () =>
    (await sanityReport(place.workspace, "mail")).environments.flatMap((one) => one.weaknesses);
  expect(await weaknesses()).toEqual([]);

  const lines = (await readFile(join(place.root, CASES), "utf8")).trim().split("\n");
  const cases = lines.map((line) => JSON.parse(line));
  cases[0].truth.criteria[0].ofExpert = { score: 0 };
  cases[1].truth.criteria[0].ofExpert = { truePositives: 0, mutations: 0 };
  await place.write(CASES, cases.map((one) => JSON.stringify(one)).join("\n"));
  expect(await weaknesses()).toMatchObject([
    { check: "match-everything", case: cases[0].id },
    { check: "copied-literals", case: cases[1].id },
  ]);
}, 60_000);
