import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { showPreview } from "../../cli/views/resolving.ts";
import { addSigner } from "../../core/pipeline/signers/signers-file.ts";
import type { Decided } from "../../schemas/console/disputes.ts";
import { auditedQuiz } from "../audit/disputes/audited-quiz.ts";
import { disputedDataset, QUERY } from "../audit/council/disputed-dataset.ts";
import { exactCase } from "../grading/graded-dataset.ts";
import { sharedQuiz } from "../pipeline/resolving/disputed-quiz.ts";
import { consoleIn, type TestConsole } from "./support.ts";

const sources = ["https://example.com/advisory"];
const KEEP = { action: "keep", reason: "Checked." } as const;
const CORRECT = { action: "correct", value: "no", reason: "Wrong.", sources } as const;
const DROP = { action: "drop", reason: "Ambiguous.", sources } as const;

const CASES = [exactCase("split", "yes"), exactCase("unanimous", "yes")];
const ANSWERS = { split: { a: "no", b: "no", c: "yes" }, unanimous: { a: "no", b: "no", c: "no" } };
const disputed = sharedQuiz(CASES, ANSWERS);

/** Reads a case, as the page does, to decide it later. */
async function open({ call }: TestConsole, id: string, dataset = "quiz") {
  const review = await call("GET /api/disputes/case", { dataset, case: id });
  const shown = { dataset, case: id, seen: review.seen };
  type Decision = Omit<Decided, keyof typeof shown>;
  return {
    ...review,
    preview: (decision: Decision) => call("POST /api/disputes/preview", { ...shown, ...decision }),
    sign: (decision: Decision) => call("POST /api/disputes/resolve", { ...shown, ...decision }),
  };
}

test("the queue is ranked, paged and filtered", async () => {
  const { call } = await consoleIn(await disputed());
  const ids = async (wanted: object) => {
    const { total, items } = await call("GET /api/disputes", { dataset: "quiz", ...wanted });
    return [total, ...items.map((item) => item.case)];
  };
  expect(await ids({})).toEqual([2, "unanimous", "split"]);
  expect(await ids({ offset: 1, limit: 1 })).toEqual([2, "split"]);
  expect(await ids({ search: " SPLIT " })).toEqual([1, "split"]);
  for (const none of [{ state: "resolved" }, { kind: "easy-pass" }, { environment: "other" }])
    expect(await ids(none)).toEqual([0]);
});

test("a preview writes nothing, and signing makes the flips that it showed", async () => {
  const place = await disputed();
  const served = await consoleIn(place);
  const [before, shown] = [await place.everything(), await open(served, "split")];
  const { flips } = await shown.preview(CORRECT);
  expect(flips.map(({ variant, to }) => `${variant} ${to}`).sort()).toEqual([
    "a passed",
    "b passed",
    "c failed",
  ]);
  expect(await place.everything()).toEqual(before);

  expect((await shown.sign(CORRECT)).flips).toEqual(expect.arrayContaining(flips));
  expect(await open(served, "split")).toMatchObject({
    content: { truth: { criteria: [{ expected: "no" }] } },
    dispute: { state: "resolved" },
    resolutions: [{ signer: place.signer.name, was: "yes", holds: true }],
  });
});

test.each([KEEP, CORRECT, DROP])(
  "whoever has not read another's $action is refused and told of it, for that case alone",
  async (first) => {
    const place = await disputed();
    const served = await consoleIn(place);
    const [shown, other] = [await open(served, "split"), await open(served, "unanimous")];
    await place.resolve([{ case: "split", ...first }]);
    const before = await place.everything();

    await expect(shown.sign({ ...CORRECT, value: "maybe" })).rejects.toMatchObject({
      code: "changed",
      message: expect.stringContaining(`${place.signer.name} signed ${first.action}`),
    });
    expect(await place.everything()).toEqual(before);
    expect((await other.sign(KEEP)).resolutions).toHaveLength(1);
  },
);

test("of two people who sign at once one wins, and the other may sign after reading it", async () => {
  const place = await disputed();
  const signer = await place.newSigner("auditor@example.com");
  const publicKeyFile = `${signer.keyFile}.pub`;
  await addSigner(place.workspace, { name: signer.name, publicKeyFile, role: "auditor" });
  const [mine, theirs] = [await consoleIn(place), await consoleIn({ ...place, signer })];
  const shown = [await open(mine, "split"), await open(theirs, "split")];

  const outcomes = await Promise.allSettled(
    shown.map(({ sign }, index) => sign({ ...KEEP, reason: `Reason ${index}.` })),
  );
  expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  const loser = outcomes[0]?.status === "rejected" ? mine : theirs;
  expect((await (await open(loser, "split")).sign(CORRECT)).resolutions).toHaveLength(1);
});

test("a case that was edited after it was shown is refused", async () => {
  const place = await disputed();
  const shown = await open(await consoleIn(place), "split");
  await place.writeCases([exactCase("split", "perhaps"), CASES[1]!]);
  await expect(shown.sign(KEEP)).rejects.toThrow("was edited while you were reading it");
});

test("the page cannot make the server read a file", async () => {
  const place = await disputed();
  const shown = await open(await consoleIn(place), "split");
  const file = await place.write("../note.yaml", "{ check: exact, expected: no }");
  for (const decision of [
    { ...CORRECT, sources: [file] },
    { ...CORRECT, sources: [`file://${file}`] },
    { ...CORRECT, action: "revise" as const, value: file },
  ]) {
    await expect(shown.preview(decision)).rejects.toThrow("the console reads no files");
    await expect(shown.sign(decision)).rejects.toThrow("the console reads no files");
  }
  const value = shown.criteria[0]!.yaml.replace("expected: yes", "expected: no");
  expect((await shown.preview({ ...CORRECT, action: "revise", value })).flips).toHaveLength(3);
});

test("a clone with no store shows every dispute with its answers", async () => {
  const workspace = await (await auditedQuiz(CASES, ANSWERS)).clone();
  expect(existsSync(workspace.stateFolder)).toBe(false);
  const served = await consoleIn({ workspace });
  expect((await served.call("GET /api/disputes", { dataset: "quiz" })).total).toBe(2);
  expect((await open(served, "unanimous")).dispute?.answers).toMatchObject([
    { answer: "no", families: ["a", "b", "c"] },
  ]);
});

test("a query is kept as it was shown, and only the council's edit that was read is accepted", async () => {
  const place = await disputedDataset({ hasTables: true });
  await place.pass({ kind: "plan" });
  await place.sit();
  await place.audit();
  const served = await consoleIn(place);
  const where = { dataset: "hunt", case: "plain" };
  const { tables } = await served.call("GET /api/disputes/tables", where);
  expect(tables).toMatchObject([{ name: "events" }]);
  const result = await served.call("POST /api/disputes/query", { ...where, query: QUERY });
  expect(result.rows).toEqual([{ account: "svc-backup" }]);

  const shown = await open(served, "plain", "hunt");
  const accept = { action: "accept-edit", reason: "The logs show it." } as const;
  const seen = { ...shown.seen, edit: { action: "drop" as const } };
  await expect(
    served.call("POST /api/disputes/resolve", { ...where, ...accept, seen }),
  ).rejects.toThrow("is not the one that you read");
  const { resolutions } = await shown.sign({ ...accept, query: QUERY });
  expect(resolutions).toMatchObject([{ action: "correct", value: "no" }]);
  expect(resolutions[0]?.evidence.at(-1)).toMatchObject({ query: QUERY, result });
});

test("a draw is signed only as it was shown, and a change of its cases is warned of", async () => {
  const place = await disputed();
  const served = await consoleIn(place);
  const wanted = { dataset: "quiz", size: 2 };
  const earlier = await served.call("POST /api/spot-check/preview", wanted);
  await place.resolve([{ case: "unanimous", ...KEEP }]);
  await expect(
    served.call("POST /api/spot-check/draw", { ...wanted, shown: earlier }),
  ).rejects.toMatchObject({ code: "changed" });

  const shown = await served.call("POST /api/spot-check/preview", wanted);
  const { cases } = await served.call("POST /api/spot-check/draw", { ...wanted, shown });
  expect(cases).toEqual(["split"]);
  const [drawn, other] = [await open(served, "split"), await open(served, "unanimous")];
  expect(showPreview(await drawn.preview(DROP))).toContain(
    "Case split was drawn for a spot check, and will count as found wrong",
  );
  expect((await drawn.preview(KEEP)).drawn).toBeUndefined();
  expect((await other.preview(CORRECT)).drawn).toBeUndefined();
});

test("whoever gives the key again after an Also accept is told to undo that", async () => {
  const place = await disputed();
  await place.resolve([{ case: "split", ...CORRECT, action: "also-accept" }]);
  await expect(place.resolve([{ case: "split", ...CORRECT, value: "yes" }])).rejects.toMatchObject({
    hint: 'Besides its key it accepts "no". You can take back "no". Use --undo.',
  });
});
