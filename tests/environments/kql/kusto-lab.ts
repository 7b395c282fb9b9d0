import { vi } from "vitest";
import type { VerifiedDataset } from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { loadWithVariations } from "../../../core/grading/detections/load-variations.ts";
import { checkSanity } from "../../../core/audit/sanity/check-sanity.ts";
import { EVENTS, sharedDetectionLab, type Lab } from "../../grading/detections/detection-lab.ts";
import { jsonLines } from "../evidence-workspace.ts";
import { startKusto } from "../../stand-ins/kusto/server.ts";

export const RENAMED = { ...EVENTS[2], id: 30, Image: "C:\\Temp\\renamed.exe" };
export const VARIED = {
  criterion: { variations: ["hidden/variations/*"] },
  files: { "hidden/variations/renamed.ndjson": jsonLines(RENAMED) },
};

/** The detection lab's dataset, in a stand-in where only the grader's token reads the variations. */
export function sharedKustoLab() {
  const lab = sharedDetectionLab();
  return async ({ criterion, files }: Lab = {}, settings: object = {}) => {
    const kusto = await startKusto({
      databases: ["Evidence", "Hidden"],
      tokens: { agent: { Evidence: "admin" }, grader: { Evidence: "viewer", Hidden: "admin" } },
    });
    vi.stubEnv("KUSTO_TOKEN", "agent").stubEnv("KUSTO_GRADER_TOKEN", "grader");
    const environment = JSON.stringify({
      engine: "kusto",
      url: kusto.url,
      database: "Evidence",
      hiddenDatabase: "Hidden",
      hiddenTokenEnv: "KUSTO_GRADER_TOKEN",
      clock: "2024-03-02T00:00:00Z",
      tables: { events: { files: ["evidence/*"], id: "id", time: "time" } },
      views: { Full: 'events | where Access == "0x1fffff"' },
      ...settings,
    });
    const opened = await lab({ criterion, files: { "environment.yaml": environment, ...files } });
    async function load() {
      const dataset = await openDataset(opened.place.workspace, "hunt");
      return loadWithVariations(dataset, dataset.environments[0]!);
    }
    async function sanity() {
      const dataset = (await openDataset(opened.place.workspace, "hunt")) as VerifiedDataset;
      return checkSanity(opened.place.workspace, dataset, dataset.environments[0]!);
    }
    return { ...opened, kusto, load, sanity };
  };
}
