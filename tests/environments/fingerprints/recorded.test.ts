import { readFile } from "node:fs/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { VerifiedDataset } from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import {
  requireFingerprinted,
  watchEvidence,
} from "../../../core/environments/fingerprints/check.ts";
import { refreshFingerprints } from "../../../core/environments/fingerprints/refresh.ts";
import { gradeDataset } from "../../../core/grading/grades/grade-dataset.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { diagnoseServices } from "../../../core/pipeline/setup/diagnose-services.ts";
import { fillKusto } from "../contract/kusto.ts";
import { EVENTS } from "../contract/subject.ts";
import { jsonLines, writeLab } from "../evidence-workspace.ts";
import { startSplunk, SPLUNK_TOKEN } from "../../stand-ins/splunk/server.ts";
import { startKusto } from "../../stand-ins/kusto/server.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

const FILE = "datasets/hunt/lab/fingerprint.json";
const EDITED = EVENTS.with(0, { ...EVENTS[0], note: "edited" });

async function hunt() {
  const place = await temporaryWorkspace();
  const kusto = await startKusto({ databases: ["lab"] });
  fillKusto(kusto, EVENTS);
  const service = { engine: "kusto", url: kusto.url, database: "lab", auth: "none" };
  await writeLab(place, {
    definition: { ...service, tables: { events: { time: "time", id: "id" } } },
    files: {},
  });
  const open = () => openDataset(place.workspace, "hunt");
  return {
    ...place,
    kusto,
    open,
    refresh: async () => refreshFingerprints(place.workspace, await open()),
    check: async () => requireFingerprinted(place.workspace, await open()),
    taskHash: async () =>
      (await open()).environments[0].cases.find(({ caseId }) => caseId === "plain")!.taskHash,
  };
}

describe("a recorded fingerprint", () => {
  it("makes runs stale on drift, but not when it is first taken or widened", async () => {
    const { kusto, refresh, check, taskHash, write } = await hunt();
    const first = await taskHash();
    await expect(check()).rejects.toMatchObject({ code: "out-of-order" });
    expect(await refresh()).toEqual([
      `Wrote ${FILE}: 3 rows in 1 table, up to 2024-03-02T10:30:00Z.`,
    ]);
    expect(await refresh()).toEqual([]);

    const task = { input: "And then?", clock: "2024-04-01T00:00:00Z" };
    const truth = { criteria: [{ check: "exact", expected: "no" }] };
    await write("datasets/hunt/lab/cases/late.jsonl", jsonLines({ id: "late", task, truth }));
    await expect(check()).rejects.toMatchObject({ code: "out-of-order" });
    expect(await refresh()).toEqual([expect.stringContaining("4 rows")]);
    expect(await taskHash()).toBe(first);

    fillKusto(kusto, EDITED);
    await expect(check()).rejects.toMatchObject({ code: "drifted", problems: [{ path: FILE }] });
    await refresh();
    await check();
    expect(await taskHash()).not.toBe(first);
  });

  it("of format 1 still matches the evidence that it was taken of", async () => {
    const { check, write, kusto } = await hunt();
    await write(
      FILE,
      await readFile(new URL("../../fixtures/fingerprint-1/fingerprint.json", import.meta.url)),
    );
    await check();
    fillKusto(kusto, EDITED);
    await expect(check()).rejects.toMatchObject({ code: "drifted" });
  });

  it("that is damaged is a problem of its environment", async () => {
    const { open, write } = await hunt();
    await write(FILE, '{"version": 2}');
    expect((await open()).environments[0].problems[0]).toMatchObject({
      path: FILE,
      message: expect.stringContaining("upgrade"),
    });
  });

  it("keeps out a grade that drifted evidence decided", async () => {
    const { kusto, refresh, open, write, workspace } = await hunt();
    const truth = { criteria: [{ check: "detection", attacks: ["theft"] }] };
    await write(
      "datasets/hunt/lab/cases/all.jsonl",
      jsonLines({ id: "rule", task: { input: "Detect." }, truth }),
    );
    await write(
      "datasets/hunt/lab/hidden/labels.csv",
      `id,label,attack\n${EVENTS[0].id},malicious,theft\n`,
    );
    await refresh();
    const output = "events | where note == 'plain'";
    const file = await write("runs.jsonl", jsonLines({ case: "rule", variant: "saved", output }));
    await importRuns(workspace, { file, dataset: "hunt" });
    const grade = async () => gradeDataset(workspace, (await open()) as VerifiedDataset, {});

    fillKusto(kusto, EDITED);
    await expect(grade()).rejects.toMatchObject({ code: "drifted" });
    fillKusto(kusto, EVENTS);
    expect(await grade()).toMatchObject({ graded: 1, reused: 0 });
    kusto.close();
    expect(await grade()).toMatchObject({ reused: 1 });
  });

  it("is checked once for runs that end together, and anew for a later one", async () => {
    const { kusto, refresh, open, workspace } = await hunt();
    await refresh();
    const dataset = await open();
    const watch = watchEvidence(workspace);
    const confirm = () => watch(dataset, dataset.environments[0]);
    kusto.requests = [];
    await Promise.all([confirm(), confirm(), confirm()]);
    expect(kusto.requests.filter(({ csl }) => csl.includes("xxhash"))).toHaveLength(1);
    fillKusto(kusto, EDITED);
    await expect(confirm()).rejects.toMatchObject({ code: "drifted" });
  });
});

it("doctor passes a Splunk server, until it refuses the token", async () => {
  const place = await temporaryWorkspace();
  const splunk = await startSplunk({ indexes: { events: [{ _time: "2024-03-01T00:00:00Z" }] } });
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await splunk.close();
  });
  await writeLab(place, {
    definition: { engine: "splunk", url: splunk.url, tables: { events: {} } },
    files: {},
  });
  vi.stubEnv("SPLUNK_TOKEN", SPLUNK_TOKEN);
  expect(await diagnoseServices(place.workspace)).toMatchObject(Array(3).fill({ state: "ok" }));
  vi.stubEnv("SPLUNK_TOKEN", "expired");
  expect(await diagnoseServices(place.workspace)).toMatchObject([
    { name: "hunt/lab access", state: "problem" },
  ]);
});
