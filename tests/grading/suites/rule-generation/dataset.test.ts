import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { showReport } from "../../../../cli/views/report.ts";
import { allCases } from "../../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../../core/grading/loading/load.ts";
import { gradersOf, gradeWith } from "../../../../core/grading/grades/graders.ts";
import { openForGrading } from "../../../../core/grading/grades/open-for-grading.ts";
import { openResources } from "../../../../core/grading/criteria/resources.ts";
import { importRuns } from "../../../../core/results/importing/import-runs.ts";
import { askJudge } from "../../../../core/grading/judges/ask.ts";
import { openQuestions } from "../../../../core/grading/verdicts/tally.ts";
import { suites } from "../../../../core/results/html/sections/leaderboard.ts";
import { html } from "../../../../core/results/html/markup.ts";
import { report } from "../../../../core/results/scores/score.ts";
import { sanityReport } from "../../../../core/audit/sanity/check-sanity.ts";
import {
  importRules,
  type ImportRulesOptions,
} from "../../../../core/grading/suites/rule-generation/importing/import-rules.ts";
import { packageFile } from "../../../../core/base/system/package-files.ts";
import { Report } from "../../../../schemas/report.ts";
import { problemsOf } from "../../../dataset/importing/import-workspace.ts";
import { courtroom, says } from "../../judges/courtroom.ts";
import { checkpointsOf } from "../../../support/checkpoints.ts";
import { askForNoCouncil } from "../../../support/small-dataset.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "../../../support/workspace.ts";

const dataset = "rules";
const example = (name: string) => packageFile("examples", "rule-generation", name);
const indices = ["logs-endpoint.events.process-default", "logs-aws.cloudtrail-default"];

async function importExample(place: TemporaryWorkspace, options: Partial<ImportRulesOptions> = {}) {
  const { workspace } = place;
  const paths = [example("references.yaml")];
  const imported = await importRules(workspace, { dataset, paths, indices, ...options });
  await importRuns(workspace, { dataset, file: example("answers.jsonl") });
  await askForNoCouncil(workspace, dataset);
  return imported;
}

function scoreOf(shown: Report, id: string, variant: string) {
  return shown.evaluators?.find((it) => it.id === id)?.variants.find((it) => it.name === variant);
}

async function outcomesOfACrash({ workspace }: TemporaryWorkspace, caseId: string) {
  const opened = await openForGrading(workspace, dataset, { provisional: true });
  const environment = opened.environments[0]!;
  const placed = allCases(opened).find((it) => it.caseId === caseId)!;
  const setting = { workspace, dataset: opened, environment, placed, resources: openResources() };
  const graders = await gradersOf(setting);
  const grades = await Promise.all(graders.map(({ grader }) => gradeWith(grader, undefined)));
  return grades.map(({ outcome }) => outcome).filter((outcome) => outcome !== "not-applicable");
}

describe("the example", () => {
  it("goes from plan to pin with no judge, no weakness and no dispute", async () => {
    const place = await temporaryWorkspace();
    const { notes } = await importExample(place);
    expect(notes[0]).toContain("no judge, so esql-functional-equivalence will be not applicable");
    await checkpointsOf(place, dataset).pin();

    const shown = Report.parse(await report(place.workspace, dataset));
    expect(shown).toMatchObject({
      provisional: false,
      suite: { name: "rule-generation", mode: "default" },
      disputes: [],
      waived: { count: 0 },
      variants: [
        { name: "careful", passed: 6, skipped: 1 },
        { name: "hasty", failed: 6, skipped: 1 },
      ],
    });
    expect(shown.variants[0]?.metrics).toEqual({});
    expect(shown.evaluators).toHaveLength(12);
    expect(scoreOf(shown, "mitre-accuracy", "careful")).toMatchObject({
      mean: expect.closeTo(11 / 12),
      precision: 1,
      recall: 0.875,
      scored: 4,
      notApplicable: 2,
      skipped: 1,
    });
    expect(showReport(shown)).toMatch(/\nrejection\n {2}Rejection +1.000 \(5 N\/A\) +0.000 /);
    expect(String(html`${suites({ report: shown, isPublic: false })}`)).toContain(
      "0.875 (2 N/A, 1 skipped)",
    );
    expect(await outcomesOfACrash(place, "shadow-copies")).toEqual(Array(10).fill("fail"));
    expect(await outcomesOfACrash(place, "badge-doors")).toEqual(["fail"]);
  });

  it("rewards giving up in the published mode, which the sanity checks notice", async () => {
    const place = await temporaryWorkspace();
    await importExample(place, { mode: "published" });
    await checkpointsOf(place, dataset).pass({ kind: "plan" });

    const shown = await report(place.workspace, dataset, { provisional: true });
    expect(scoreOf(shown, "mitre-accuracy", "hasty")).toMatchObject({ mean: 1, skipped: 2 });
    expect(scoreOf(shown, "rejection", "hasty")?.mean).toBe(0.5);
    expect(await outcomesOfACrash(place, "shadow-copies")).toEqual([]);
    expect(await outcomesOfACrash(place, "badge-doors")).toEqual(["pass"]);
    expect(
      (await sanityReport(place.workspace, dataset)).environments[0]?.weaknesses,
    ).toMatchObject([
      { check: "empty-answer", case: "badge-doors" },
      { check: "empty-answer", case: "call-contents" },
    ]);

    const paths = [example("references.yaml")];
    await expect(importRules(place.workspace, { dataset, paths, mode: "default" })).rejects.toThrow(
      "in its published mode",
    );
    const plan = await readFile(join(place.root, "datasets/rules/plan.yaml"), "utf8");
    await place.write("datasets/rules/plan.yaml", plan.replace("published", "default"));
    expect(JSON.stringify(await openDataset(place.workspace, dataset))).toContain("another mode");
  });

  it("disputes a reference and a negative label that every family contradicts", async () => {
    const place = await temporaryWorkspace();
    const { workspace, write } = place;
    await importRules(workspace, { dataset, paths: [example("references.yaml")], indices });
    const saved = (await readFile(example("answers.jsonl"), "utf8")).split("\n");
    const careful = saved.filter((line) => line.includes('"careful"')).join("\n");
    const contrary = careful
      .replace('"severity":"high"', '"severity":"critical"')
      .replace(/\{"error":"CloudTrail[^}]*\}/, '{"query":"FROM doors"}');
    const both = `${contrary}\n${contrary.replaceAll("careful", "second")}\n`;
    await importRuns(workspace, { dataset, file: await write("../both.jsonl", both) });
    await checkpointsOf(place, dataset).pass({ kind: "plan" });
    const { disputes } = await report(workspace, dataset, { provisional: true });
    expect(disputes.map((it) => `${it.case} ${it.kind}`).sort()).toEqual([
      "badge-doors shared-failure",
      "shadow-copies rejected-answer",
    ]);
  });

  it("asks the judge only where there are two queries to compare", async () => {
    const place = await courtroom(({ user }) => says(user.includes("FROM * ") ? "fail" : "pass"));
    const { workspace, judge, server } = place;
    await importExample(place);
    await checkpointsOf(place, dataset).pass({ kind: "plan" });
    const equivalence = async (variant: string) =>
      scoreOf(
        await report(workspace, dataset, { provisional: true }),
        "esql-functional-equivalence",
        variant,
      );
    expect(await equivalence("careful")).toMatchObject({ mean: 0, unsettled: 3 });

    const cases = allCases(await openDataset(workspace, dataset));
    for await (const question of openQuestions({
      store: await workspace.store(),
      dataset,
      judge,
      cases,
    }))
      await askJudge(workspace, judge, question, { dataset });
    expect(server.requests).toHaveLength(4);
    expect(await equivalence("careful")).toMatchObject({ mean: 1, scored: 3, notApplicable: 3 });
    expect(await equivalence("hasty")).toMatchObject({ mean: 0, scored: 3, unsettled: 0 });
  });
});

describe("importing rules", () => {
  const TOML = `[rule]
name = "Logs cleared"
description = """Finds a
cleared log."""
index = ["winlogbeat-*"]
language = "kuery"
query = 'event.code:1102'
risk_score = 21
[[rule.threat]]
[[rule.threat.technique]]
id = "T1070"
[[rule.threat.technique.subtechnique]]
id = "T1070.001"
`;

  it("reads a folder of TOML and JSON, with the evaluators that were named", async () => {
    const { workspace, write, folder } = await temporaryWorkspace();
    await write("../in/windows/cleared.toml", `\ufeff${TOML.replaceAll("\n", "\r\n")}`);
    await write(
      "../in/more.json",
      '{"rules": [{"id": "007", "prompt": "Find it.", "risk_score": 0, "category": "Edge."}]}',
    );
    const options = {
      dataset,
      paths: [join(folder, "in")],
      evaluators: ["MITRE Accuracy,risk-score-match"],
      thresholds: ["mitre-accuracy=0.8"],
      indices: ["logs-*"],
    };
    expect(await importRules(workspace, options)).toMatchObject({ imported: 2 });
    expect(await importRules(workspace, options)).toMatchObject({ skipped: 2, written: [] });
    expect(allCases(await openDataset(workspace, dataset)).map((it) => it.content)).toMatchObject([
      { id: "007", type: "edge", truth: { criteria: [{ techniques: [] }, { riskScore: 0 }] } },
      {
        id: "cleared",
        task: { input: expect.stringMatching(/a cleared log.\n\nAvailable data: winlogbeat-\*$/) },
        truth: {
          criteria: [
            { techniques: ["T1070", "T1070.001"], threshold: 0.8, index: "absent" },
            { id: "risk-score-match", riskScore: 21 },
          ],
        },
      },
    ]);
  });

  it("takes a sub-technique's title for no id, and finds the data behind comments and subqueries", async () => {
    const { workspace, write } = await temporaryWorkspace();
    const rule = {
      prompt: "Find it.",
      query: "// Both sources\nFROM logs-a, (FROM logs-b | LIMIT 1)",
      threat: [{ technique: "T1003.001", tactic: "TA0006", subtechnique: "LSASS Memory" }],
    };
    const paths = [await write("../rules.json", JSON.stringify([rule]))];
    await importRules(workspace, { dataset, paths, evaluators: ["mitre-accuracy"] });
    expect(allCases(await openDataset(workspace, dataset))[0]?.content).toMatchObject({
      task: { input: "Find it.\n\nAvailable data: logs-a, logs-b" },
      truth: { criteria: [{ techniques: ["T1003.001"] }] },
    });
  });

  it("names every problem of every file, and writes nothing", async () => {
    const { workspace, write } = await temporaryWorkspace();
    const list = `- { id: a, prompt: A, severity: urgent, riskScore: many }
- { id: b, name: B }
- { id: c, prompt: C, threat: [{ technique: Phishing }] }
- { id: d, prompt: D }
- { id: d, prompt: E }
`;
    const paths = [await write("../a.yaml", list), await write("../b.toml", "[rule]\nname = \n")];
    expect(await problemsOf(importRules(workspace, { dataset, paths }))).toEqual([
      "1: severity must be low, medium, high or critical",
      "1: riskScore must be a number from 0 to 100",
      "2: it needs a `prompt`, or a `description` to make one from",
      "3: threat must give each technique by its id, such as T1003 or T1003.001",
      expect.stringMatching(/^5: the id "d" is also at .*a.yaml:4$/),
      expect.stringMatching(/^2: Invalid TOML/),
    ]);
    await expect(openDataset(workspace, dataset)).rejects.toThrow();
    await expect(importRules(workspace, { dataset, paths, evaluators: ["speed"] })).rejects.toThrow(
      'There is no evaluator "speed"',
    );
  });
});
