import { existsSync } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { verifyDataset } from "../../core/grading/loading/verify-dataset.ts";
import { ofKind, readRecords } from "../../core/base/records/statements.ts";
import { datasetStatus } from "../../core/pipeline/standing/status.ts";
import type { Standing } from "../../schemas/standing.ts";
import { quizPipeline, WAIVE } from "../support/pipeline.ts";
import { MAINTAINER } from "../support/workspace.ts";

const NORTH = "north/cases/quiz.jsonl";
const states = ({ environments }: Standing) => environments.map(({ state }) => state);
const refusal = (code: string) => expect.objectContaining({ code });

async function enrol(quiz: Awaited<ReturnType<typeof quizPipeline>>, name: string, role: string) {
  const signer = await quiz.newSigner(name);
  const key = await readFile(`${signer.keyFile}.pub`, "utf8");
  await appendFile(join(quiz.root, "signers"), `${name} namespaces="${role}@groundseal" ${key}`);
  return signer;
}

describe("the plan", () => {
  test("nothing is graded or audited before it is approved, and an edit voids the approval", async () => {
    const { pipeline, signer, root, edit } = await quizPipeline();
    expect((await pipeline.start("quiz")).stage).toBe("plan");
    expect(existsSync(join(root, "certifications/quiz"))).toBe(false);
    await expect(pipeline.certify("quiz", { signer, environment: "north" })).rejects.toEqual(
      refusal("out-of-order"),
    );

    const approved = await pipeline.approvePlan("quiz", { signer });
    expect(approved).toMatchObject({
      stage: "certify",
      environments: [{ openDisputes: 0 }, { openDisputes: 1 }],
    });
    await edit("plan.yaml", /^goal:.*/m, "goal: Something else.");
    expect((await pipeline.start("quiz")).stage).toBe("plan");
  });

  test("only a maintainer signs, and only the hash that was expected and shown", async () => {
    const quiz = await quizPipeline();
    const { pipeline, signer, workspace, edit } = quiz;
    const auditor = await enrol(quiz, "auditor@example.com", "auditor");
    const stranger = await quiz.newSigner("stranger@example.com");
    const attempts = [
      [{ signer: auditor }, "not-allowed"],
      [{ signer: { ...stranger, name: MAINTAINER } }, "not-allowed"],
      [{ signer, expect: "0".repeat(64) }, "unexpected-hash"],
      [{ signer, confirm: () => edit("plan.yaml", "rounds: 1", "rounds: 2") }, "changed"],
    ] as const;
    for (const [options, code] of attempts) {
      await expect(pipeline.approvePlan("quiz", options)).rejects.toEqual(refusal(code));
    }
    expect((await readRecords(workspace, "quiz")).statements).toEqual([]);
  });
});

describe("a certificate", () => {
  test("is blocked by an open dispute unless that is waived, and records the waiver", async () => {
    const { pipeline, signer, workspace } = await quizPipeline();
    await pipeline.approvePlan("quiz", { signer });
    const south = { signer, environment: "south" };
    await expect(pipeline.certify("quiz", south)).rejects.toEqual(refusal("gates-unmet"));
    await expect(pipeline.certify("quiz", { ...south, waive: ["disputes"] })).rejects.toEqual(
      refusal("usage"),
    );
    expect(states(await pipeline.certify("quiz", { ...south, ...WAIVE }))).toEqual([
      "audited",
      "certified",
    ]);
    await pipeline.certify("quiz", south);
    expect(ofKind((await readRecords(workspace, "quiz")).statements, "certificate")).toMatchObject([
      {
        signer: MAINTAINER,
        coverage: { runs: 4, families: ["first", "second"] },
        waivers: [{ gate: "disputes", reason: "Known." }],
        waivedCases: ["s1"],
      },
    ]);
  });

  test(
    "is blocked by too few families or rounds, and by runs that the audit has not seen",
    { tags: "long" },
    async () => {
      const { pipeline, signer, workspace, edit, write } = await quizPipeline();
      await edit("plan.yaml", /$/, "gates: { families: 3 }\n");
      await edit("plan.yaml", "rounds: 1", "rounds: 2");
      const [north] = (await pipeline.approvePlan("quiz", { signer })).environments;
      expect(north?.unmetGates.map(({ gate }) => gate)).toEqual(["audit", "rounds"]);

      const file = await write("../more.csv", "case,variant,output\nn1,gamma,yes\n");
      await importRuns(workspace, { dataset: "quiz", file });
      const request = {
        signer,
        environment: "north",
        waive: ["audit", "rounds"] as const,
        reason: "Thin.",
      };
      await expect(pipeline.certify("quiz", request)).rejects.toEqual(refusal("out-of-order"));
      await pipeline.start("quiz");
      expect(states(await pipeline.certify("quiz", request))[0]).toBe("certified");
    },
  );

  test("is voided by a change to its own environment and no other", async () => {
    const { pipeline, signer, workspace, certifyAll, edit } = await quizPipeline();
    await certifyAll();
    await edit(NORTH, '"expected":"no"', '"expected":"maybe"');
    expect(states(await datasetStatus(workspace, "quiz"))).toEqual(["void", "certified"]);
    await expect(pipeline.approvePush("quiz", { signer })).rejects.toEqual(refusal("out-of-order"));
    await expect(pipeline.certify("quiz", { signer, environment: "north" })).rejects.toEqual(
      refusal("out-of-order"),
    );

    const { flips } = await pipeline.start("quiz");
    expect(flips.map(({ variant, to }) => `${variant} ${to}`).sort()).toEqual([
      "alpha failed",
      "beta passed",
    ]);
    let shown: unknown;
    await pipeline.certify("quiz", {
      signer,
      environment: "north",
      confirm: (it) => void (shown = it),
    });
    expect(shown).toMatchObject({ changes: { diff: { cases: [{ case: "n2" }] } } });
  });

  test("outlives a new goal, but not new gates", { tags: "long" }, async () => {
    const { pipeline, signer, certifyAll, edit } = await quizPipeline();
    await certifyAll();
    await edit("plan.yaml", /^goal:.*/m, "goal: Something else.");
    expect((await pipeline.approvePlan("quiz", { signer })).stage).toBe("push");
    await edit("plan.yaml", /$/, "gates: { families: 1 }\n");
    expect(states(await pipeline.approvePlan("quiz", { signer }))).toEqual(["audited", "audited"]);
  });

  test("needs two people when the plan asks for two signers", { tags: "long" }, async () => {
    const quiz = await quizPipeline();
    await quiz.edit("plan.yaml", /$/, "gates: { signers: 2 }\n");
    await quiz.certifyAll();
    expect(states(await quiz.certifyAll())).toEqual(["audited", "audited"]);
    const signer = await enrol(quiz, "second@example.com", "maintainer");
    await expect(quiz.pipeline.certify("quiz", { signer, environment: "south" })).rejects.toEqual(
      refusal("gates-unmet"),
    );
    const outcome = await quiz.pipeline.certify("quiz", { signer, environment: "north" });
    expect(states(outcome)).toEqual(["certified", "audited"]);
  });

  test("can be signed while another environment does not validate", { tags: "long" }, async () => {
    const { pipeline, signer, write } = await quizPipeline();
    await pipeline.approvePlan("quiz", { signer });
    await write("datasets/quiz/south/cases/broken.yaml", "id: s3\n");
    await expect(pipeline.start("quiz")).rejects.toThrow(/south\/cases\/broken.yaml:1: task/);
    const outcome = await pipeline.certify("quiz", { signer, environment: "north" });
    expect(states(outcome)).toEqual(["certified", "draft"]);
  });
});

test(
  "a rejection at each checkpoint is recorded, and holds until an approval answers it",
  { tags: "long" },
  async () => {
    const { pipeline, signer, workspace, certifyAll } = await quizPipeline();
    const reject = (options = {}) =>
      pipeline.reject("quiz", { signer, reason: "Not yet.", ...options });
    expect((await reject()).rejections).toEqual([
      { checkpoint: "plan", signer: MAINTAINER, reason: "Not yet." },
    ]);
    expect(await certifyAll()).toMatchObject({ stage: "push", rejections: [] });
    expect(states(await reject({ environment: "north" }))).toEqual(["audited", "certified"]);
    expect((await reject({ checkpoint: "plan" })).stage).toBe("plan");
    await certifyAll();
    expect(await reject()).toMatchObject({ stage: "push", rejections: [{ checkpoint: "push" }] });
    expect(await pipeline.approvePush("quiz", { signer })).toMatchObject({
      stage: "pinned",
      rejections: [],
    });
    expect((await verifyDataset(workspace, "quiz")).ok).toBe(true);
    await expect(reject()).rejects.toEqual(refusal("out-of-order"));
  },
);

describe("the push", () => {
  test("pins version 1, and an edit then begins version 2", { tags: "long" }, async () => {
    const { pipeline, signer, workspace, pin, edit, git } = await quizPipeline();
    const first = await pin();
    expect(first).toMatchObject({ stage: "pinned", version: 1, publication: { tag: "quiz/v1" } });
    await pipeline.approvePush("quiz", { signer });
    expect(await git("status", "--porcelain")).toBe("");

    await edit(NORTH, '"expected":"no"', '"expected":"maybe"');
    expect(await pipeline.start("quiz")).toMatchObject({ stage: "certify", version: 2 });
    expect(await verifyDataset(workspace, "quiz@v1")).toMatchObject({ ok: true, hash: first.hash });
    const second = await pin();
    expect(await verifyDataset(workspace, "quiz")).toMatchObject({ version: 2, hash: second.hash });
    expect(await git("tag")).toBe("quiz/v1\nquiz/v2");
  });

  test("that fails leaves the pin, and `start` finishes it", async () => {
    const { pipeline, workspace, folder, pin, git } = await quizPipeline();
    const remote = join(folder, "remote.git");
    await git("remote", "add", "origin", remote);
    await expect(pin()).rejects.toEqual(refusal("push-failed"));
    expect(await datasetStatus(workspace, "quiz")).toMatchObject({
      stage: "pinned",
      awaitsPush: true,
    });

    await git("init", "--bare", "--quiet", remote);
    expect(await pipeline.start("quiz")).toMatchObject({ awaitsPush: false });
    expect(await git("-C", remote, "tag")).toBe("quiz/v1");
  });

  test("stands when later runs raise a dispute, which status shows", { tags: "long" }, async () => {
    const { workspace, pin, write } = await quizPipeline();
    await pin();
    const rows = "case,variant,family,output\nn2,gamma,third,maybe\n";
    await importRuns(workspace, { dataset: "quiz", file: await write("../more.csv", rows) });
    expect(await datasetStatus(workspace, "quiz")).toMatchObject({
      stage: "pinned",
      environments: [{ state: "certified", openDisputes: 1 }, { openDisputes: 0 }],
    });
  });
});
