import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { sanityReport } from "../../core/audit/sanity/check-sanity.ts";
import { importRules } from "../../core/grading/suites/rule-generation/importing/import-rules.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

it.skipIf(!hasSharedData)("imports all of Elastic's rules as sound cases", async () => {
  const place = await temporaryWorkspace();
  const folder = sharedData("elastic/rules");
  const options = { dataset: "rules", paths: [folder], evaluators: ["all"] };
  const { imported, notes } = await importRules(place.workspace, options);
  expect(imported).toBe(readdirSync(folder).length);
  expect(notes.join()).not.toContain("does not parse");
  await checkpointsOf(place, "rules").pass({ kind: "plan" });
  expect((await sanityReport(place.workspace, "rules")).environments[0]?.weaknesses).toEqual([]);
});
