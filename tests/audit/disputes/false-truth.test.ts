import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { falseTruths } from "../../../core/audit/disputes/false-truth.ts";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { jsonLines, sharedLab } from "../../environments/evidence-workspace.ts";
import { quiz } from "../../grading/graded-dataset.ts";
import { EVENTS } from "../../grading/investigated.ts";
import { caseWith } from "../../grading/recorded-run.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { audit } from "./audited-quiz.ts";

const LOGON_FILES = { "evidence/events.ndjson": jsonLines(...EVENTS) };
const WITH_IDS = { tables: { events: { files: ["evidence/events.ndjson"], id: "id" } } };

const lab = sharedLab();
const fact = (more: object) => ({ check: "fact", ...more });
const PRESENT = fact({ absent: { of: ["ws-07", "createaccesskey"] } });

async function reasons(criteria: Record<string, object>, definition: object = WITH_IDS, task = {}) {
  const cases = Object.entries(criteria).map(([id, criterion]) => caseWith(id, [criterion], task));
  const files = { ...LOGON_FILES, "cases/all.jsonl": jsonLines(...cases) };
  const { place, environment, validate } = await lab({ definition, files });
  expect([...environment.problems, ...(await validate()).problems]).toEqual([]);
  const dataset = await openDataset(place.workspace, "hunt");
  const found = await falseTruths(place.workspace, dataset, environment);
  return Object.fromEntries([...found].map(([id, { reason }]) => [id, reason]));
}

test("each kind of false truth is shown with its evidence, and true ones raise nothing", async () => {
  expect(
    await reasons({
      nowhere: fact({ values: ["198.51.100.77", "u99"] }),
      apart: fact({ values: ["203.0.113.9", "u3"], together: true }),
      present: PRESENT,
      misdescribed: fact({ absent: { of: ["x"], event: { verb: "x" } } }),
      invented: { check: "citations", required: [["e-1", "e-9999"]], relevant: ["u99", "E-2"] },
      found: fact({ values: ["203.0.113.9", ["nothing", "CreateAccessKey"]], together: true }),
      absent: fact({ absent: { of: ["ws-07", ["ProcessAccess", "10"]] } }),
      elsewhere: fact({ absent: { of: ["203.0.113.9"], event: { host: "ws-03" } } }),
      gap: fact({ absent: { of: ["ws-03"], among: ["e-199", "e-207"] } }),
    }),
  ).toEqual({
    nowhere: 'fact: No event that the task can see holds "198.51.100.77".',
    apart:
      'fact: "203.0.113.9" is in events.ip, and "u3" is in events.user, but no one event holds them together.',
    present:
      'fact: The event with id "e-206" in events is what is said to be absent: it has "ws-07" in host and "CreateAccessKey" in action.',
    misdescribed: "fact: The missing event needs a table with verb, and there is none.",
    invented: 'citations: No event that the task can see has the id "e-9999", "u99".',
  });
});

test("what happens after a task's clock is not there for it", async () => {
  const criteria = { later: fact({ values: ["u99"] }), unseen: PRESENT };
  const found = await reasons(criteria, WITH_IDS, { clock: "2024-03-01T03:00:00Z" });
  expect(Object.keys(found)).toEqual(["later"]);
});

test("a table with no id can be cited, and external evidence is not quoted", async () => {
  const cited = { check: "citations", required: ["e-206"] };
  expect(await reasons({ cited, present: PRESENT }, { external: ["evidence/*"] })).toEqual({
    present:
      'fact: An event in events is what is said to be absent: it has "ws-07" in host and "createaccesskey" in action.',
  });
});

test("an id of several fields is cited by its last, or whole", async () => {
  const tables = { events: { files: ["evidence/*"], id: ["host", "id"] } };
  const cited = { check: "citations", required: ["e-206", "ws-07:e-206", "ws-03:e-206"] };
  expect(await reasons({ cited }, { tables })).toEqual({
    cited: 'citations: No event that the task can see has the id "ws-03:e-206".',
  });
});

test("the audit raises it with no run, and again once there are runs", async () => {
  const place = await quiz([caseWith("a", [PRESENT]), caseWith("b", [fact({ values: ["u99"] })])]);
  await place.write("datasets/quiz/main/environment.yaml", JSON.stringify(WITH_IDS));
  for (const [path, text] of Object.entries(LOGON_FILES))
    await place.write(`datasets/quiz/main/${path}`, text);
  const raised = [{ case: "a", kind: "false-truth", raised: true, score: 1 }];
  expect((await audit(place.workspace)).findings).toMatchObject(raised);
  await place.addRuns([{ case: "a", output: "Nothing." }]);
  const again = await audit(place.workspace);
  expect([again.coverage.runs, again.findings]).toMatchObject([1, raised]);
});

test("the example's truth is true", { tags: ["long"] }, async () => {
  const { root, workspace } = await temporaryWorkspace();
  await cp(packageFile("datasets"), join(root, "datasets"), { recursive: true });
  const dataset = await openDataset(workspace, "triage");
  expect(dataset.environments).toHaveLength(3);
  for (const environment of dataset.environments)
    expect([...(await falseTruths(workspace, dataset, environment))]).toEqual([]);
});
