import { cp, readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { keptDatasets } from "../../core/grading/loading/kept.ts";
import { keepSnapshot } from "../../core/dataset/integrity/snapshot.ts";
import { packDatasetKit, withKit } from "../../core/pipeline/kits/kit.ts";
import { REVOCATIONS_FOLDER } from "../../core/base/records/trust.ts";
import { shrinkingBatches } from "../../core/running/runs/batches.ts";
import { Intake } from "../../core/running/runs/intake.ts";
import { agentsFor, loadOrdered } from "../../core/running/runs/variants.ts";
import { getJson, putJson } from "../../core/base/store/json-blobs.ts";
import { sha256 } from "../../core/base/system/hash.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { Kit } from "../../schemas/kit.ts";
import { chooseQueues } from "../../temporal/queues.ts";
import { approvedQuiz } from "../running/runs/running-quiz.ts";
import { temporaryWorkspace } from "../support/workspace.ts";

test("batches hold every slot once, end with single slots, and stay few", () => {
  for (const [count, most] of [
    [0, 0],
    [5, 5],
    [15_000, 700],
    [150_000, 1000],
  ] as const) {
    const slots = Array.from({ length: count }, (_, index) => index);
    const batches = shrinkingBatches(slots);
    expect(batches.flat().join()).toBe(slots.join());
    expect(batches.length).toBeLessThanOrEqual(most);
    expect(batches.slice(-100).every((batch) => batch.length === 1)).toBe(true);
  }
});

test("a worker asks for one batch at a time, and only when no slot waits for a seat", async () => {
  const intake = new Intake();
  const { signal } = new AbortController();
  const first = await intake.request(signal);
  let asked = 0;
  for (let more = 0; more < 2; more++) void intake.request(signal).then(() => asked++);
  const askedAfter = async (change: () => void) => (change(), await setImmediate(), asked);

  expect(await askedAfter(() => intake.take(4, 2))).toBe(0);
  expect(await askedAfter(() => intake.finishSlot())).toBe(0);
  expect(await askedAfter(() => intake.finishSlot())).toBe(1);
  expect(await askedAfter(() => intake.withdraw(first))).toBe(1);
});

test("a kit carries a variant and its approval, and is refused once altered", async () => {
  const settings = { temporal: { address: "127.0.0.1:1" } };
  const { workspace, store, open, write } = await approvedQuiz(undefined, settings);
  await write("prompts/ann.md", "Be brief.");
  await write("variants/ann.yaml", "model: local\nprompt: ../prompts/ann.md\n");
  const dataset = await open();
  await keepSnapshot(store, dataset.snapshot);
  const { variant } = (await agentsFor(workspace, dataset, ["ann"]))[0]!;
  const kit = await packDatasetKit(workspace, dataset, { variants: [variant] });
  await write("prompts/ann.md", "Edited since.");

  const ref = { dataset: "quiz", snapshot: dataset.snapshot.hash };
  const use = (hash: string) =>
    withKit(workspace, hash, async (unpacked) => {
      await keptDatasets(workspace).openApproved(ref, unpacked);
      await loadOrdered(unpacked, variant, dataset.plan);
      return readFile(join(unpacked.root, "groundseal.yaml"), "utf8");
    });
  expect(await use(kit)).not.toContain("temporal");

  const { files } = await getJson(store, kit, Kit);
  const unsigned = files.filter(({ path }) => !path.endsWith(".sig"));
  await expect(use(await putJson(store, { version: 1, files: unsigned }))).rejects.toThrow(
    "is not approved",
  );
  await store.putBlob(sha256("Be brief."), [Buffer.from("Be wrong.")]);
  await expect(use(kit)).rejects.toThrow("holds other bytes under that name");
});

test("a kit carries the revocations, so that a worker trusts no more keys than a checkout", async () => {
  const { workspace, store, open } = await approvedQuiz();
  const revocations = packageFile("tests", "fixtures", "revocation-1", REVOCATIONS_FOLDER);
  const dataset = await open();
  await cp(revocations, join(workspace.root, REVOCATIONS_FOLDER), { recursive: true });

  const { files } = await getJson(store, await packDatasetKit(workspace, dataset, {}), Kit);
  const carried = files.filter(({ path }) => path.startsWith(REVOCATIONS_FOLDER));
  expect(carried.map(({ path }) => basename(path)).sort()).toEqual(
    (await readdir(revocations)).sort(),
  );
});

test("a kit of version 1 opens, unless a path is absolute or doubles back", () => {
  const withPath = (path: string) =>
    Kit.safeParse({ version: 1, files: [{ path, hash: sha256(""), isExecutable: false }] }).success;
  expect(["signers", "../../agent/run.sh"].map(withPath)).toEqual([true, true]);
  expect(["/a", "a/../../b", "..", ""].filter(withPath)).toEqual([]);
});

test("with a local store, a worker serves the checkout's queue or is refused", async () => {
  const { workspace, write } = await temporaryWorkspace();
  const choose = (hasCheckout: boolean, asked?: any) =>
    chooseQueues(workspace, { asked, hasCheckout });
  expect(await choose(true)).toEqual(["tree"]);
  await expect(choose(true, ["agents"])).rejects.toThrow("needs a shared store");
  await expect(choose(false)).rejects.toThrow("needs a shared store");
  await expect(choose(false, ["tree"])).rejects.toThrow("needs a checkout");
  await write("groundseal.yaml", "workers: standing\n");
  await expect(choose(true)).rejects.toThrow("`workers: standing` needs a shared store");
});
