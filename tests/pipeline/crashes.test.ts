import { rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { grade } from "../../core/grading/grades/grade.ts";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { readRecords } from "../../core/base/records/statements.ts";
import { report } from "../../core/results/scores/score.ts";
import { datasetStatus } from "../../core/pipeline/standing/status.ts";
import type { Pipeline } from "../../temporal/pipeline.ts";
import { WAIVE } from "../support/pipeline.ts";
import { crashSite, type CrashSite } from "./crashing.ts";

interface Step {
  args: string[];
  call: (pipeline: Pipeline) => Promise<unknown>;
  after: RegExp;
}

/** Takes the quiz to its pin. `perform` does one step in each stage, and may do it roughly. */
async function journey(site: CrashSite, perform: (step: Step) => Promise<unknown>) {
  const { workspace, signer, write, command, git } = site;
  await perform({
    args: ["approve", "plan", "quiz", "--yes"],
    call: (pipeline) => pipeline.approvePlan("quiz", { signer }),
    after: /\/plan-\w+\.json$/,
  });
  const rows = ["n1", "n2", "s1", "s2"].map((id) => `${id},gamma,third,no\n`).join("");
  const file = await write("../more.csv", `case,variant,family,output\n${rows}`);
  await importRuns(workspace, { dataset: "quiz", file });
  await perform({
    args: ["start", "quiz"],
    call: (pipeline) => pipeline.start("quiz"),
    after: /certifications\/quiz\/audits\//,
  });
  await perform({
    args: ["certify", "quiz", "--environment", "north", "--yes"],
    call: (pipeline) => pipeline.certify("quiz", { signer, environment: "north" }),
    after: /\/certificate-north-\w+\.json$/,
  });
  await command((it) => it.certify("quiz", { signer, environment: "south", ...WAIVE }));
  await perform({
    args: ["approve", "push", "quiz", "--yes"],
    call: (pipeline) => pipeline.approvePush("quiz", { signer }),
    after: /\/pin-\w+\.json$/,
  });

  const { statements, problems } = await readRecords(workspace, "quiz");
  return {
    standing: await datasetStatus(workspace, "quiz"),
    statements: statements.map(({ kind, subjects }) => ({ kind, subjects })),
    problems,
    grading: await grade(workspace, "quiz", {}),
    variants: (await report(workspace, "quiz", {})).variants,
    tags: await git("tag"),
    commits: await git("rev-list", "--count", "HEAD"),
    uncommitted: await git("status", "--porcelain"),
    servers: site.servers(),
  };
}

let calm: ReturnType<typeof journey> | undefined;

async function calmEnd(context: Parameters<typeof crashSite>[0]) {
  return (calm ??= crashSite(context).then((site) =>
    journey(site, ({ call }) => site.command(call)),
  ));
}

test(
  "a calm run ends pinned, graded and committed, and leaves no process",
  { tags: "long" },
  async (context) => {
    expect(await calmEnd(context)).toMatchObject({
      standing: { stage: "pinned", awaitsPush: false },
      statements: ["plan", "certificate", "certificate", "pin"].map((kind) => ({ kind })),
      grading: { runs: 12, graded: 0, reused: 12 },
      tags: "quiz/v1",
      uncommitted: "",
      servers: [],
    });
  },
);

test.concurrent(
  "after kill -9 of the command at each stage, `start` carries on",
  { tags: "long" },
  async (context) => {
    const site = await crashSite(context);
    const end = await journey(site, async ({ args, after }) => {
      await site.leaveServerRecord();
      expect(await site.launch(args, { after, victim: "itself" }).ended).toBe("SIGKILL");
      expect(site.servers()).toHaveLength(1);
      await site.command((pipeline) => pipeline.start("quiz"));
    });
    expect(end).toEqual(await calmEnd(context));
  },
);

test.concurrent(
  "after kill -9 of a command that signs with no server, `start` carries on",
  { tags: "long" },
  async (context) => {
    const site = await crashSite(context);
    const end = await journey(site, async ({ args, after }) => {
      expect(await site.launch(args, { after, victim: "itself" }).ended).toBe("SIGKILL");
      expect(site.servers()).toHaveLength(args[0] === "start" ? 1 : 0);
      await site.command((pipeline) => pipeline.start("quiz"));
    });
    expect(end).toEqual(await calmEnd(context));
  },
);

test.concurrent(
  "after kill -9 of the worker at each stage, the command takes over",
  { tags: "long" },
  async (context) => {
    const site = await crashSite(context);
    const end = await journey(site, async ({ call, after }) => {
      const worker = await site.startWorker({ after, victim: "itself" });
      await site.command(call);
      expect(await worker.ended).toBe("SIGKILL");
    });
    expect(end).toEqual(await calmEnd(context));
  },
);

test.concurrent(
  "after kill -9 of the server at each stage, the command restarts it",
  { tags: "long" },
  async (context) => {
    const site = await crashSite(context);
    const end = await journey(site, async ({ args, after }) => {
      await site.leaveServerRecord();
      const command = site.launch(args, { after, victim: "server" });
      expect([await command.ended, command.said()]).toEqual([
        0,
        expect.stringContaining("Starting it again"),
      ]);
    });
    expect(end).toEqual(await calmEnd(context));
  },
);

test.concurrent(
  "deleting Temporal's file after a crash at each stage loses nothing",
  { tags: "long" },
  async (context) => {
    const site = await crashSite(context);
    const end = await journey(site, async ({ args, after }) => {
      await site.leaveServerRecord();
      expect(await site.launch(args, { after, victim: "itself" }).ended).toBe("SIGKILL");
      await rm(join(site.root, ".groundseal/temporal.db"));
      await site.command((pipeline) => pipeline.start("quiz"));
    });
    expect(end).toEqual(await calmEnd(context));
  },
);

test.concurrent(
  "`start` finishes a half-recorded signature, then takes up a later edit",
  async (context) => {
    const site = await crashSite(context);
    const crash = { after: /\/plan-\w+\.json\.sig$/, victim: "itself" } as const;
    expect(await site.launch(["approve", "plan", "quiz", "--yes"], crash).ended).toBe("SIGKILL");
    await site.write("datasets/quiz/north/evidence/late.txt", "Added after the crash.\n");
    expect(await site.command((pipeline) => pipeline.start("quiz"))).toMatchObject({
      stage: "certify",
      environments: [{ state: "audited" }, { state: "audited" }],
    });
  },
);

test.concurrent("Ctrl-C in the middle of the work leaves no process", async (context) => {
  const site = await crashSite(context);
  const crash = { after: /\/plan-\w+\.json$/, victim: "itself", signal: "SIGINT" } as const;
  await site.leaveServerRecord();
  expect(await site.launch(["approve", "plan", "quiz", "--yes"], crash).ended).toBe("SIGINT");
  expect(site.servers()).toEqual([]);
  expect((await site.command((pipeline) => pipeline.start("quiz"))).stage).toBe("certify");
});
