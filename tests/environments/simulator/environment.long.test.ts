import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { modelAgent } from "../../../core/running/agents/kinds/model.ts";
import { checkEvidence } from "../../../core/audit/council/check-evidence.ts";
import { conditionsOf } from "../../../core/dataset/loading/conditions.ts";
import { openEvidence } from "../../../core/environments/evidence/evidence.ts";
import { validateEvidence } from "../../../core/grading/loading/validate-evidence.ts";
import { openHarness } from "../../../core/running/runs/harness.ts";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { startModelServer } from "../../support/model-server.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { desk, installSdk, SERVER } from "./desk.ts";
import { suiteTools } from "../../../core/grading/suites/index.ts";

test("the example is pinned, run, graded and reported, with its gap", async () => {
  const place = await temporaryWorkspace();
  const { cli, root } = place;
  await cp(packageFile("examples", "simulator"), root, { recursive: true });
  await installSdk(place);
  for (const step of ["approve plan desk", "certify desk --environment edr", "approve push desk"]) {
    const { status, stderr } = await cli(...step.split(" "), "--yes");
    expect(status, stderr).toBe(0);
  }
  expect((await cli("run", "desk", "--rounds", "2", "--json")).json).toMatchObject({
    started: 4,
    faults: 0,
  });
  expect((await cli("grade", "desk", "--json")).json).toMatchObject({ runs: 8 });

  const { json: report } = await cli("report", "desk", "--json", "--html", "report.html");
  expect(report.variants).toMatchObject([
    { name: "by-processes", passed: 4, passRate: 1 },
    { name: "by-connections", passed: 0, failed: 0, unsettled: 4, passRate: 0 },
  ]);
  const gap = { tool: "list_connections", calls: 4, runs: 4, variants: ["by-connections"] };
  expect(report.gaps).toMatchObject([gap]);
  expect(await readFile(join(root, "report.html"), "utf8")).toContain("list_connections");
  expect((await cli("disputes", "desk")).stdout).toContain(
    "list_connections in edr: 4 calls in 4 runs",
  );
}, 240_000);

test("the built-in agent is offered the tools, and told its limit", async () => {
  const { workspace, dataset, placed } = await desk();
  const server = await startModelServer(({ toolResults: [result] }) =>
    result === undefined ? { toolCalls: [{ name: "notes", input: {} }] } : `Saw ${result}`,
  );
  onTestFinished(() => server.close());
  const agent = modelAgent({ name: "ann", model: server.model() });
  const harness = await openHarness(workspace, suiteTools);
  const { ending } = await harness
    .perform({ dataset, placed, agent, purpose: "try" })
    .finally(harness.close);
  expect(ending).toMatchObject({ outcome: "answered", output: "Saw []" });
  expect(server.requests[0]!.system).toContain("at most 50 calls, in all, to look, note,");
});

test("without a sandbox too, a cancelled run's server is stopped", async () => {
  const { perform, write } = await desk();
  await write("groundseal.yaml", "sandbox: none\n");
  const cancelling = new AbortController();
  let pid = 0;
  const run = perform(async ({ call }) => {
    pid = JSON.parse((await call("look", {})).result as string).pid;
    const hanging = call("hang", {});
    cancelling.abort(new Error("Cancelled."));
    await hanging;
  }, cancelling.signal);
  await expect(run).rejects.toThrow("Cancelled.");
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test.each([
  [{ definition: { env: { EXTRA: "submit" } } }, "tool submit has a built-in tool's name"],
  [{ task: { actions: [{ name: "look", description: "" }] } }, "case one: its action look has"],
  [{ definition: { env: { EXTRA: "a/b" } } }, 'tool "a/b" must be'],
  [{ definition: { writes: ["nope"] } }, "writes: the server has no tool nope"],
  [{ definition: { files: ["hidden"] } }, "files: hidden matches no file"],
  [{ definition: { mounts: ["datasets"] } }, "mounts: datasets is out of every agent's reach"],
  [{ definition: { mounts: [] } }, "Cannot find package '@modelcontextprotocol/sdk'"],
  [{ definition: { command: ["no-such-program"] } }, "no-such-program"],
])("validation refuses %j", async (given, message) => {
  const { workspace, dataset, environment } = await desk(given);
  const { problems } = await validateEvidence(openEvidence(workspace), dataset, environment);
  expect(problems).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test("a query is one call on a fresh server, and the council can cite it", async () => {
  const { workspace, dataset, environment } = await desk();
  const view = (await openEvidence(workspace).viewOf(dataset, environment))!;
  await view.query('{"tool": "note", "arguments": {"text": "a"}}');
  expect(await view.query('{"tool": "notes"}')).toMatchObject({ result: { rows: [] } });
  expect(await view.query("SELECT 1")).toMatchObject({ ok: false });
  expect(await view.query('{"tool": "stub"}')).toMatchObject({ gap: "Not implemented yet." });
  const cited = await checkEvidence({ query: '{"tool": "logons"}', quote: "10.0.0.5" }, "", view);
  expect(cited.problem).toBeUndefined();
});

test("only a server outside the hashed files has a fingerprint, which follows its version", async () => {
  const printOf = ({ workspace, dataset, environment }: Awaited<ReturnType<typeof desk>>) =>
    openEvidence(workspace)
      .engineOf(environment)
      .fingerprint(conditionsOf(environment), {}, dataset.snapshot);
  expect(await printOf(await desk())).toBeUndefined();

  const definition = { command: ["node", "tools/desk.mjs"], mounts: ["tools", "node_modules"] };
  const outside = await desk({ definition });
  await outside.write("tools/desk.mjs", SERVER);
  const before = (await printOf(outside))!.definitions;
  await outside.write("tools/desk.mjs", SERVER.replace('version: "1"', 'version: "2"'));
  const after = (await printOf(outside))!.definitions;
  expect(Object.keys(after).filter((name) => after[name] !== before[name])).toEqual(["server"]);
  expect(Object.keys(after)).toContain("tool logons");
});
