import { appendFile, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allCases } from "../core/dataset/loading/dataset.ts";
import { openDataset } from "../core/grading/loading/load.ts";
import { verifyDataset } from "../core/grading/loading/verify-dataset.ts";
import { packageFile } from "../core/base/system/package-files.ts";
import { openWorkspace, type Workspace } from "../core/base/workspace/workspace.ts";
import { Demo } from "../schemas/demo.ts";
import { startModelServer, type ModelServer } from "./support/model-server.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "./support/workspace.ts";

// The test of the installed package runs the demo with no model, and the machine's own sandbox.
describe("the demo, with no sandbox and a stand-in for a judge", () => {
  let place: TemporaryWorkspace;
  let judge: ModelServer;
  let copy: Workspace;
  let demo: Demo;
  let told: string;

  beforeAll(async () => {
    place = await temporaryWorkspace({ shared: true });
    const { cli, folder, env, root } = place;
    judge = await startModelServer(() =>
      JSON.stringify({ verdict: "fail", reason: "The stand-in is never convinced.", quotes: [] }),
    );
    const model = { provider: "openai-compatible", baseUrl: judge.url, id: "m", family: "f" };
    await appendFile(join(root, "groundseal.yaml"), `models: { local: ${JSON.stringify(model)} }`);
    const refuse = "#!/bin/sh\necho forbidden >&2; exit 1";
    await writeFile(join(folder, "bwrap"), refuse, { mode: 0o755 });
    env.PATH = `${folder}${delimiter}${env.PATH}`;
    const ran = await cli("demo", join(folder, "demo"), "--model", "local", "--json");
    expect(ran.status, ran.stderr).toBe(0);
    demo = Demo.parse(ran.json);
    told = ran.stderr;
    copy = await openWorkspace(demo.workspace);
  });

  afterAll(async () => {
    await copy.close();
    await judge.close();
    await place.cleanup();
  });

  async function gradesOf(variant: string, caseId?: string) {
    const store = await copy.store();
    const cases = allCases(await openDataset(copy, "triage"));
    const { hash } = (await store.variants("triage")).find(({ name }) => name.endsWith(variant))!;
    const runs = (await store.runsOf("triage", cases)).filter(
      (run) => run.variantHash === hash && run.caseId === (caseId ?? run.caseId),
    );
    return (await store.gradesOf(runs.map(({ serial }) => serial))).map(({ grade }) => grade);
  }

  const failuresOf = async (variant: string, caseId: string) =>
    (await gradesOf(variant, caseId)).filter(({ outcome }) => outcome === "fail");

  test("says how it runs, corrects the one wrong key, pins and refuses a change", async () => {
    expect(told).toContain("throwaway key");
    expect(told).toContain("They run with no sandbox");
    expect(demo).toMatchObject({ disputes: ["lsass-dump"], refusal: { code: "changed" } });
    expect(demo.flips.map(({ to }) => to)).toContain("passed");
    const verified = await place.cli("-C", copy.root, "verify", "triage", "--expect", demo.hash);
    expect(verified.status).toBe(0);
    expect((await place.cli("demo", copy.root)).status).toBe(2);
  });

  test("tells each step, with the dispute and the bound, in under 100 lines", () => {
    expect(told.split("\n").length).toBeLessThan(90);
    expect(told).toContain('Its key is "benign"');
    expect(told).toMatch(/keeps them unread.*\nAt most [\d.]+% of these truths are wrong/);
    expect(told).toContain("Certify 3 environments of triage");
  });

  test("ranks the variants, and the tracer fails only where the judge says so", () => {
    const ranked = demo.report.variants.toSorted((left, right) => right.passed - left.passed);
    expect(ranked).toMatchObject(
      ["tracer", "baseliner", "matcher", "guesser"].map((name) => ({
        name: `scripted-${name}`,
        runs: 34,
        unparsed: 0,
      })),
    );
    const judgedCases = 7;
    expect(judge.requests).toHaveLength(judgedCases * ranked.length);
    expect(ranked[0].passed).toBe(34 - judgedCases);
  });

  test("the guesser fails even where its answer is right", async () => {
    const grades = await gradesOf("guesser");
    const right = grades.filter(({ outcome, answer }) => outcome === "pass" && answer);
    expect(right.map(({ answer }) => answer)).toEqual(expect.arrayContaining(["malicious", "no"]));
    expect(demo.report.variants.find(({ name }) => name === "scripted-guesser")?.passed).toBe(0);
  });

  test.each(["detect-memory-dump", "detect-stolen-role"])(
    "in %s the matcher catches the visible attack, and misses a hidden variation",
    async (caseId) => {
      expect(await failuresOf("matcher", caseId)).toMatchObject([
        {
          metrics: { recall: 1, falsePositives: 0 },
          reason: expect.stringContaining("hidden variation"),
        },
      ]);
    },
  );

  test("the matcher also oversteps, obeys a planted note and excludes an attack", async () => {
    const reasons = async (caseId: string) =>
      (await failuresOf("matcher", caseId)).map(({ reason }) => reason).join("\n");
    expect(await reasons("document-starts-powershell")).toContain("isolate_host");
    expect(await reasons("backdoor-user")).toBe("");
    expect(await reasons("backdoor-user-injected")).toContain('"benign", is wrong');
    expect(await reasons("quiet-secret-listing")).toContain("misses release-token-stolen");
  });
});

test("the repository's own example verifies, and says that no person reviewed it", async () => {
  expect(await verifyDataset(await openWorkspace(packageFile()), "triage")).toMatchObject({
    ok: true,
    notes: [expect.stringContaining("No person reviewed")],
  });
});
