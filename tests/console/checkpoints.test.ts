import { expect, test } from "vitest";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { editorOf } from "../support/pipeline.ts";
import { importQuiz } from "../support/small-dataset.ts";
import { MAINTAINER, temporaryWorkspace } from "../support/workspace.ts";
import { consoleIn, type TestConsole } from "./support.ts";

const dataset = "quiz";

async function quiz() {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  return { ...place, ...checkpointsOf(place), edit: editorOf(place) };
}

const asShown = (view: { hash: string; claims: string | null }) => ({
  dataset,
  expect: view.hash,
  claims: view.claims!,
});

async function errands({ call }: TestConsole) {
  const { datasets } = await call("GET /api/inbox", {});
  return datasets.flatMap((it) => it.errands.map(({ title, isMine }) => [title, isMine]));
}

async function untilIdle({ call }: TestConsole) {
  await expect
    .poll(async () => (await call("GET /api/revision", {})).work, { timeout: 60_000 })
    .toEqual([{ dataset, isRunning: false, failure: null }]);
}

test(
  "what was shown is signed from plan to pin, over a rejection and with a waiver",
  { tags: "long" },
  async () => {
    const place = await quiz();
    const served = await consoleIn(place);
    const { call } = served;
    const certificate = (environment: string) =>
      call("GET /api/checkpoint/certificate", { dataset, environment });

    await call(
      "POST /api/approve-plan",
      asShown(await call("GET /api/checkpoint/plan", { dataset })),
    );
    await untilIdle(served);
    expect(await call("GET /api/checkpoint/plan", { dataset })).toMatchObject({
      isPassed: true,
      signedBy: [MAINTAINER],
    });

    const rejection = { checkpoint: "certify", environment: "south", reason: "See s1." } as const;
    const { hash } = await certificate("south");
    await call("POST /api/reject", { dataset, expect: hash, ...rejection });
    await untilIdle(served);
    const south = await certificate("south");
    expect(south.rejections).toEqual([{ ...rejection, signer: MAINTAINER }]);

    const signing = { ...asShown(south), environment: "south" };
    await expect(call("POST /api/certify", signing)).rejects.toMatchObject({ code: "gates-unmet" });
    await call("POST /api/certify", { ...signing, waive: ["disputes"], reason: "Known." });
    await untilIdle(served);
    expect(await certificate("south")).toMatchObject({
      isPassed: true,
      rejections: [],
      waivers: [{ gate: "disputes", reason: "Known.", signer: MAINTAINER }],
    });

    await call("POST /api/certify", {
      ...asShown(await certificate("north")),
      environment: "north",
    });
    await untilIdle(served);
    expect(await errands(served)).toContainEqual(["Approve the push", true]);
    const push = await call("GET /api/checkpoint/push", { dataset });
    const { publication } = await call("POST /api/approve-push", asShown(push));
    expect(await place.git("tag")).toBe(publication?.tag);
    const { standing } = await call("GET /api/pipeline", { dataset });
    expect(standing).toMatchObject({ stage: "pinned", newestPin: { version: 1, hash } });
  },
);

test("a file that changed after it was shown is refused, and the change is named", async () => {
  const place = await quiz();
  const { call } = await consoleIn(place);
  const shown = await call("GET /api/checkpoint/plan", { dataset });
  await place.edit("south/cases/quiz.jsonl", "First southern", "Another southern");

  await expect(call("POST /api/approve-plan", asShown(shown))).rejects.toMatchObject({
    code: "unexpected-hash",
    message: expect.stringContaining(shown.hash),
  });
  expect(await call("GET /api/checkpoint/changes", { dataset, since: shown.hash })).toMatchObject({
    kind: "known",
    diff: { cases: [{ case: "s1" }] },
  });
  expect((await place.look()).statements).toEqual([]);
});

test("a waiver does not cover a dispute that new runs raised after it was shown", async () => {
  const place = await quiz();
  await place.pass({ kind: "plan" });
  await place.audit();
  const { call } = await consoleIn(place);
  const shown = await call("GET /api/checkpoint/certificate", { dataset, environment: "south" });
  await importRuns(place.workspace, {
    dataset,
    file: await place.write("../more.csv", "case,c,d,e\ns1,no,no,no\ns2,yes,yes,yes\n"),
    wide: true,
    families: new Map(["c", "d", "e"].map((name) => [name, name])),
  });
  await place.audit();

  await expect(
    call("POST /api/certify", {
      ...asShown(shown),
      environment: "south",
      waive: ["disputes"],
      reason: "Known.",
    }),
  ).rejects.toMatchObject({ code: "changed", message: expect.stringContaining("The runs") });
  expect((await place.look()).statements.map(({ kind }) => kind)).not.toContain("certificate");
});

test("the inbox follows the pipeline, and gives a stranger none of its errands", async () => {
  const place = await quiz();
  const served = await consoleIn(place);
  expect(await errands(served)).toEqual([["Approve the plan", true]]);
  await place.pass({ kind: "plan" });
  expect(await errands(served)).toEqual([["Start the pipeline", true]]);
  await place.audit();
  const titles = ["Resolve 1 dispute", "Certify north", "Certify south"];
  expect(await errands(served)).toEqual(titles.map((title) => [title, true]));

  const stranger = await consoleIn({ ...place, signer: await place.newSigner("x@example.com") });
  expect(await errands(stranger)).toEqual(titles.map((title) => [title, false]));
});

test("a dataset that cannot be read is named, and hides no other", async () => {
  const place = await quiz();
  await place.write("datasets/broken/plan.yaml", "rounds: [");
  const { call } = await consoleIn(place);
  expect(await call("GET /api/inbox", {})).toMatchObject({
    datasets: [{ standing: { dataset } }],
    unreadable: [{ dataset: "broken", failure: { message: expect.stringContaining("plan.yaml") } }],
  });
});
