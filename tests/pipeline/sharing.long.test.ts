import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { datasetStatus } from "../../core/pipeline/standing/status.ts";
import { leaseServer } from "../../temporal/server/lease.ts";
import { openLog } from "../../core/base/system/log.ts";
import { scratchFolder } from "../temporal/state-folder.ts";
import { crashSite } from "./crashing.ts";

test("two commands at once share a server, both succeed, and leave no process", async (context) => {
  const { command, launch, servers, signer, workspace } = await crashSite(context);
  await command((pipeline) => pipeline.approvePlan("quiz", { signer }));
  let most = 0;
  const counting = setInterval(() => (most = Math.max(most, servers().length)), 200);
  const waive = ["--waive", "disputes", "--reason", "Known."];
  const statuses = await Promise.all(
    ["north", "south"].map(
      (name) => launch(["certify", "quiz", "-e", name, "--yes", ...waive]).ended,
    ),
  );
  clearInterval(counting);
  expect({ statuses, most, left: servers() }).toEqual({ statuses: [0, 0], most: 1, left: [] });
  expect((await datasetStatus(workspace, "quiz")).stage).toBe("push");
});

test("with a configured address, `groundseal worker` does the work on that server", async (context) => {
  const stateFolder = scratchFolder();
  const log = openLog(stateFolder);
  const server = await leaseServer({ stateFolder, settings: {}, log, onNotice: () => undefined });
  context.onTestFinished(server.release);
  const { command, root, signer, startWorker, write } = await crashSite(context);
  await write("groundseal.yaml", `temporal: { address: "127.0.0.1:${server.port}" }\n`);
  const worker = await startWorker();

  const outcome = await command((pipeline) => pipeline.approvePlan("quiz", { signer }));
  expect(outcome.stage).toBe("certify");
  expect(existsSync(join(root, ".groundseal/temporal.db"))).toBe(false);
  worker.child.kill("SIGINT");
  expect(await worker.ended).toBe(0);
});
