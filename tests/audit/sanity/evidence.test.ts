import { expect, test } from "vitest";
import type { VerifiedDataset } from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { checkSanity } from "../../../core/audit/sanity/check-sanity.ts";
import {
  EVENTS,
  GOOD,
  sharedDetectionLab,
  type Lab,
} from "../../grading/detections/detection-lab.ts";
import { jsonLines } from "../../environments/evidence-workspace.ts";

const lab = sharedDetectionLab();

async function weaknessesOf(setup: Lab) {
  const { workspace } = (await lab(setup)).place;
  const dataset = (await openDataset(workspace, "hunt")) as VerifiedDataset;
  const { weaknesses } = await checkSanity(workspace, dataset, dataset.environments[0]!);
  return weaknesses;
}

const checksFailed = async (setup: Lab) =>
  (await weaknessesOf(setup)).map((weakness) => `${weakness.case} ${weakness.check}`);

const varied = (change: object, files = {}): Lab => ({
  criterion: { reference: GOOD, variations: ["hidden/other.ndjson"] },
  files: { "hidden/other.ndjson": jsonLines({ ...EVENTS[2], id: 30, ...change }), ...files },
});
const RENAMED = { Image: "C:\\Temp\\renamed.exe" };
const events = (...rows: object[]) => ({ "evidence/events.ndjson": jsonLines(...rows) });

test("a detection with noise and a real variation is sound", async () => {
  expect(await checksFailed(varied(RENAMED))).toEqual([]);
});

test("copied literals pass with no variation, or one that changes only the id", async () => {
  expect(await checksFailed({ criterion: { language: "sigma" } })).toEqual([
    "dump copied-literals",
  ]);
  expect(await checksFailed(varied({}))).toEqual(["dump copied-literals"]);
});

test("a case that has mutations is not told to add them", async () => {
  const files = {
    "hidden/mutations/dump/detection/time-1.ndjson": jsonLines({ ...EVENTS[2], id: 30 }),
  };
  const [weakness] = await weaknessesOf({ criterion: { reference: GOOD, mutations: true }, files });
  expect(weakness?.reason).toContain("`mutations.fields`");
  expect(weakness?.reason).not.toMatch(/add `mutations`/i);
});

test("an attack with nothing around it is caught by matching everything", async () => {
  const files = {
    ...events(...EVENTS.slice(2, 4)),
    "hidden/labels.csv": "id,label,attack\n3,malicious,dump\n4,malicious,dump\n",
  };
  expect(await checksFailed({ files })).toEqual(["dump match-everything", "dump no-noise"]);
});

test("a reference or a label in the evidence is a leak", async () => {
  for (const extra of [{ Note: `todo:  ${GOOD.toLowerCase()}` }, { label: "malicious" }]) {
    const files = events({ ...EVENTS[0], ...extra }, ...EVENTS.slice(1));
    expect(await checksFailed(varied(RENAMED, files))).toEqual(["dump leak-in-evidence"]);
  }
});

test("where there is evidence, a verdict needs a criterion that shows the work", async () => {
  const verdict = { check: "exact", field: "verdict", expected: "malicious" };
  const triage = (id: string, ...more: object[]) => ({
    id,
    task: { input: "Triage the alert." },
    truth: { criteria: [verdict, ...more] },
  });
  const cases = jsonLines(
    triage("bare"),
    triage("backed", { check: "fact", values: ["0x1fffff"] }),
    triage("cited", { check: "citations", required: ["3"] }),
  );
  expect(await checksFailed({ files: { "cases/all.jsonl": cases } })).toEqual([
    "bare no-investigation",
  ]);
});
