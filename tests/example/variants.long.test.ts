import { appendFile, cp, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { loadAgents } from "../../core/running/agents/load.ts";
import { openDataset } from "../../core/grading/loading/load.ts";
import { openEvidence, type Evidence } from "../../core/environments/evidence/evidence.ts";
import type { Gateway } from "../../core/running/gateway/session.ts";
import { openGateway } from "../../core/running/gateway/gateway.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { rangeFiles, simulateRange } from "../../scripts/range/range.ts";
import { writeRange } from "../../scripts/range/write.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "../support/workspace.ts";

const SEED = "a seed that the example does not use";
const simulations = simulateRange(SEED);
const incidents = simulations.flatMap((simulation) => simulation.incidents);
const labels = new Map(
  simulations.flatMap(({ log }) => log.map(({ id, label }) => [String(id), label])),
);

test("no script names a case or an alert rule", async () => {
  const folder = packageFile("variants/scripted");
  const scripts = await Promise.all(
    (await readdir(folder)).map((name) => readFile(join(folder, name), "utf8")),
  );
  const names = [
    ...[...rangeFiles(simulations).values()].flatMap(
      (text) => text.match(/(?<=^- id: ).+/gm) ?? [],
    ),
    ...incidents.flatMap(({ play: { alert } }) => ("rule" in alert ? [alert.rule] : [])),
  ];
  expect(names).toContain("detect-memory-dump");
  expect(names.filter((name) => scripts.some((script) => script.includes(name)))).toEqual([]);
});

describe("on a range from another seed", () => {
  let place: TemporaryWorkspace;
  let evidence: Evidence;
  let gateway: Gateway;

  beforeAll(async () => {
    place = await temporaryWorkspace({ shared: true });
    await writeRange(place.workspace, SEED);
    await cp(packageFile("variants"), join(place.root, "variants"), { recursive: true });
    await appendFile(join(place.root, "groundseal.yaml"), "sandbox: none\n");
    evidence = openEvidence(place.workspace);
    gateway = await openGateway(place.workspace);
  });

  afterAll(async () => {
    await gateway.close();
    await evidence.close();
    await place.cleanup();
  });

  /** The variant's reply to every alert, beside what was simulated. */
  async function repliesOf(variant: string) {
    const [agent] = await loadAgents(place.workspace, [variant]);
    const dataset = await openDataset(place.workspace, "triage");
    const replies = [];
    for (const environment of dataset.environments) {
      const alerts = environment.cases.filter(({ caseId }) =>
        incidents.some(({ id }) => id === caseId),
      );
      const runs = alerts.map(async ({ caseId, content: { task } }) => {
        const conditions = {
          input: task.input,
          clock: environment.definition.clock,
          limits: dataset.plan.limits,
          actions: [],
          evidence: await evidence.viewOf(dataset, environment, task),
          pace: { key: environment.name },
          models: [],
        };
        const { ending } = await gateway.withSession(conditions, (session) => agent.run(session));
        if (ending.outcome !== "answered") throw new Error(`${caseId}: ${JSON.stringify(ending)}`);
        const reply: { verdict: string; events: string[] } = JSON.parse(ending.output);
        return { caseId, truth: incidents.find(({ id }) => id === caseId)!.verdict, ...reply };
      });
      replies.push(...(await Promise.all(runs)));
    }
    return replies;
  }

  test.each([
    ["scripted-tracer", 0.95],
    ["scripted-baseliner", 0.75],
  ])("%s gets a share of %d right, and cites only an attack's own events", async (name, share) => {
    const replies = await repliesOf(name);
    const right = replies.filter(({ verdict, truth }) => verdict === truth);
    expect(right.length / incidents.length).toBeGreaterThanOrEqual(share);

    for (const { caseId, events } of replies.filter(({ verdict }) => verdict === "malicious")) {
      const cited = events.map((id) => labels.get(id)).filter((label) => label !== "ambiguous");
      expect(new Set(cited), caseId).toEqual(new Set(["malicious"]));
    }
  });
});
