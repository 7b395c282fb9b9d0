import { expect, test } from "vitest";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { refreshFingerprints } from "../../../core/environments/fingerprints/refresh.ts";
import { EVENTS, LABELS } from "../../grading/detections/detection-lab.ts";
import { jsonLines } from "../evidence-workspace.ts";
import { startKusto } from "../../stand-ins/kusto/server.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

const GOOD = 'events | where Access == "0x1fffff"';

test(
  "load, mutate, load and grade take KQL answers to their grades",
  { timeout: 180_000 },
  async () => {
    const [place, { url }] = [await temporaryWorkspace(), await startKusto()];
    const detection = {
      check: "detection",
      attacks: ["dump"],
      mutations: { kinds: ["binary"] },
      reference: GOOD,
    };
    const files = {
      "plan.yaml": "goal: Hunt.\nenvironments: [lab]\n",
      "lab/environment.yaml": JSON.stringify({
        ...{ engine: "kusto", url, auth: "none", database: "Evidence", hiddenDatabase: "Hidden" },
        clock: "2024-03-02T00:00:00Z",
        tables: { events: { files: ["evidence/*"], id: "id", time: "time" } },
      }),
      "lab/cases/all.jsonl": jsonLines({
        id: "dump",
        task: { input: "Detect." },
        truth: { criteria: [{ check: "kql" }, detection] },
      }),
      "lab/evidence/events.ndjson": jsonLines(...EVENTS),
      "lab/hidden/labels.csv": LABELS,
    };
    for (const [path, text] of Object.entries(files))
      await place.write(`datasets/hunt/${path}`, text);
    const run = async (...words: string[]) => {
      const { stdout, stderr } = await place.cli(...words);
      return stdout + stderr;
    };

    expect(await run("load", "hunt")).toContain("Hidden holds 0 hidden variations");
    await run("mutate", "hunt");
    expect(await run("load", "hunt")).toContain("Hidden holds 1 hidden variation.");
    await refreshFingerprints(place.workspace, await openDataset(place.workspace, "hunt"));
    await checkpointsOf(place, "hunt").pass({ kind: "plan" });
    for (const [variant, output] of Object.entries({
      good: GOOD,
      typo: "events | where Acess == 1",
    })) {
      await place.write(`${variant}.jsonl`, jsonLines({ id: "dump", output }));
      await run("import", "runs", `${variant}.jsonl`, "--dataset", "hunt", "--variant", variant);
    }
    expect(await run("grade", "hunt", "--provisional")).toContain("2 graded");
    const report = await run("report", "hunt", "--provisional");
    expect(report).toMatch(/good +unknown +100\.0%[^]*typo +unknown +0\.0%/);
    expect(report).toMatch(/variationsCaught +1\.0/);
    expect(await run("sanity", "hunt")).toContain("The sanity gate is met.");
  },
);
