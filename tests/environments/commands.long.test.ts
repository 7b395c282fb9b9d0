import { spawn } from "node:child_process";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { readRecords } from "../../core/base/records/statements.ts";
import { resolveCases } from "../../core/pipeline/resolving/resolve.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { runProgram } from "../../core/base/system/program.ts";
import { openPipeline } from "../../temporal/pipeline.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { jsonLines, writeLab } from "./evidence-workspace.ts";

const EVENTS = jsonLines(
  { time: "2024-03-01 00:00:00", name: "\x1b[2Jold" },
  { time: "2024-03-02 10:00:00", name: "new" },
  { time: "2025-01-01 00:00:00", name: "future" },
);
const LAB = {
  files: { "evidence/a.ndjson": EVENTS },
  tasks: { early: { clock: "2024-03-02T00:00:00Z" }, plain: {} },
};

test("commands at once share one load, need no approval, and ignore the machine's zone", async () => {
  const place = await temporaryWorkspace();
  await writeLab(place, LAB);
  place.env.TZ = "Asia/Tokyo";
  const file = await place.write("../a.sql", "\ufeffSELECT name\r\nFROM events;\r\n");
  const query = (...args: string[]) => place.cli("query", "hunt", "--environment", "lab", ...args);
  const [json, text, forbidden] = await Promise.all([
    query("--json", "--language", "sql", "SELECT max(time) AS last FROM events"),
    query("--case", "early", "--file", file),
    query("--json", "DELETE FROM events"),
  ]);
  expect(json.json.rows).toEqual([{ last: "2024-03-02T10:00:00Z" }]);
  expect(text.stdout).toBe("name\n\\u001b[2Jold\n\n1 row\n");
  expect(forbidden).toMatchObject({ status: 2, json: { error: { code: "invalid-input" } } });
  const cache = await readdir(join(place.root, ".groundseal/evidence"));
  expect(
    cache.filter((name) => name !== "locks"),
    "one load and two clocks",
  ).toHaveLength(3);
});

test("a killed command leaves no process behind", async () => {
  const place = await temporaryWorkspace();
  await writeLab(place, LAB);
  const endless = "SELECT sum(hash(range)) FROM range(1000000000000)";
  const args = [packageFile("dist", "cli.js"), "query", "hunt", endless];
  const command = spawn(process.execPath, args, { cwd: place.root, stdio: "ignore" });
  const processes = async () =>
    (await runProgram("ps", ["-A", "-o", "pid=,ppid=,stat=,time="])).stdout
      .split("\n")
      .map((line) => line.trim().split(/\s+/));
  const child = await vi.waitUntil(
    async () =>
      (await processes()).find(
        ([, parent, , time]) => parent === String(command.pid) && /[1-9]/.test(time ?? ""),
      )?.[0],
    { timeout: 60_000 },
  );
  command.kill("SIGKILL");
  await vi.waitFor(
    async () => {
      const alive = (await processes()).filter(([, , state]) => !state?.startsWith("Z"));
      expect(alive.map(([pid]) => pid)).not.toContain(child);
    },
    { timeout: 20_000 },
  );
});

test("a plan is approved only over evidence that loads, and a query then backs a resolution", async () => {
  const place = await temporaryWorkspace();
  const { workspace, signer } = place;
  const pipeline = openPipeline(workspace);
  try {
    await writeLab(place, { ...LAB, definition: { views: { broken: "SELECT nothing" } } });
    await expect(pipeline.approvePlan("hunt", { signer })).rejects.toThrow("view broken");
    await expect(pipeline.start("hunt")).rejects.toThrow("view broken");
    await writeLab(place, LAB);
    expect((await pipeline.start("hunt")).warnings).toMatchObject([
      { message: "events: the clock hides 1 later row" },
    ]);
    await pipeline.approvePlan("hunt", { signer });
  } finally {
    await pipeline.close();
  }

  const correct = (query: string) =>
    resolveCases(
      workspace,
      "hunt",
      [{ case: "early", action: "correct", value: "no", reason: "One event.", query }],
      { signer },
    );
  await expect(correct("SELECT nothing")).rejects.toMatchObject({ code: "invalid-input" });
  const query = "SELECT count(*) AS events FROM events";
  await correct(query);
  const evidence = [{ query, clock: "2024-03-02T00:00:00Z", result: { rows: [{ events: 1 }] } }];
  expect((await readRecords(workspace, "hunt")).statements.at(-1)).toMatchObject({
    resolutions: [{ evidence }],
  });
});
