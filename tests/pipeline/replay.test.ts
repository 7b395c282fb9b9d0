import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DefaultLogger, Runtime, Worker } from "@temporalio/worker";
import { expect, test } from "vitest";
import { packageFile } from "../../core/base/system/package-files.ts";
import * as workflows from "../../workflows/index.ts";

const FOLDER = packageFile("tests", "fixtures", "histories");
const names = readdirSync(FOLDER);
const read = (name: string) => readFileSync(join(FOLDER, name), "utf8");

Runtime.install({
  logger: new DefaultLogger("ERROR", () => undefined),
  telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } },
});

async function failures(texts: string[]) {
  const workflowBundle = { codePath: packageFile("dist", "workflows.js") };
  const histories = texts.map((json) => {
    const history = JSON.parse(json);
    // Children are named after their parent, so it must replay under its own id.
    return {
      history,
      workflowId: history.events[0].workflowExecutionStartedEventAttributes.workflowId,
    };
  });
  const failed: string[] = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(
    { workflowBundle },
    histories,
  )) {
    if (error) failed.push(`${workflowId}: ${error.name}: ${error.message}`);
  }
  return failed;
}

test("every workflow has a saved history", () => {
  const recorded = new Set(names.map((name) => name.split("-")[0]));
  expect(recorded).toEqual(new Set(Object.keys(workflows)));
});

test("saved histories replay; if not, raise REVISION and `npm run record-histories`", async () => {
  expect(await failures(names.map(read))).toEqual([]);
});

test("a history that the workflow would not have made fails to replay", async () => {
  const name = names.find((it) => it.startsWith("certification"))!;
  expect(await failures([read(name).replace('"takeStock"', '"push"')])).toEqual([
    expect.stringMatching(/DeterminismViolationError.*takeStock/),
  ]);
});
