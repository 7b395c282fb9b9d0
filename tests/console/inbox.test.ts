import { expect, test } from "vitest";
import { silenceLimit } from "../../core/pipeline/publishing/unattended.ts";
import { whileUnattended, whileWorkingOn } from "../../core/pipeline/work.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { importQuiz } from "../support/small-dataset.ts";
import { MAINTAINER, temporaryWorkspace } from "../support/workspace.ts";
import { consoleIn } from "./support.ts";

const dataset = "quiz";

async function quiz() {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  return { ...place, ...checkpointsOf(place), ...(await consoleIn(place)) };
}

test("an invalid file or a rejection holds up its own environment, and no other", async () => {
  const { call, pass, audit, write } = await quiz();
  await pass({ kind: "plan" });
  await audit();
  await write("datasets/quiz/south/cases/broken.yaml", "id: [");
  const { errands, standing } = await call("GET /api/pipeline", { dataset });
  expect(errands.map(({ title }) => title)).toEqual([
    "Correct the files of south",
    "Certify north",
  ]);
  expect(standing.next.map(({ command }) => command)).toEqual([
    "groundseal start quiz",
    "groundseal certify quiz --environment north",
  ]);
  const { blocked } = await call("GET /api/checkpoint/certificate", {
    dataset,
    environment: "south",
  });
  expect(blocked?.hint).toBe(
    "First correct datasets/quiz/south/cases/broken.yaml. `groundseal start quiz` takes up the work.",
  );

  await pass({ kind: "rejection", environment: "north", reason: "See n2." });
  expect((await call("GET /api/pipeline", { dataset })).errands).toMatchObject([
    { kind: "files" },
    { kind: "rejection", environment: "north", detail: `${MAINTAINER}: See n2.`, isMine: true },
  ]);
});

test("an invalid file hides no dispute of another environment", async () => {
  const { call, pass, audit, write } = await quiz();
  await pass({ kind: "plan" });
  await audit();
  await write("datasets/quiz/north/cases/broken.yaml", "id: [");
  expect(await call("GET /api/disputes", { dataset })).toMatchObject({
    items: [{ case: "s1" }],
    invalid: ["north"],
  });
  await expect(call("GET /api/disputes/case", { dataset, case: "n1" })).rejects.toThrow("broken");

  const { seen } = await call("GET /api/disputes/case", { dataset, case: "s1" });
  const kept = { case: "s1", seen, action: "keep", reason: "It is right." } as const;
  await call("POST /api/disputes/resolve", { dataset, ...kept });
  expect((await call("GET /api/disputes", { dataset })).counts).toMatchObject({ resolved: 1 });
});

test("git has a limit of silence only while a console waits, unless the settings give one", async () => {
  const { workspace, write } = await temporaryWorkspace();
  const limit = (name = dataset) => silenceLimit(workspace, name);
  expect(await whileUnattended(workspace, dataset, limit)).toBe(120);
  expect(await whileUnattended(workspace, "other", limit)).toBeUndefined();
  expect(await limit()).toBeUndefined();
  await write("groundseal.yaml", "remoteSeconds: 900\n");
  expect([await limit(), await whileUnattended(workspace, dataset, limit)]).toEqual([900, 900]);
});

test("work that was started elsewhere is running, and only a maintainer can cancel it", async () => {
  const place = await quiz();
  const stranger = await consoleIn({ ...place, signer: await place.newSigner("x@example.com") });
  const store = await place.workspace.store();
  expect((await stranger.call("GET /api/revision", {})).work).toEqual([]);

  await whileWorkingOn(place.workspace, dataset, async () => {
    expect((await stranger.call("GET /api/revision", {})).work).toEqual([
      { dataset, isRunning: true, isElsewhere: true, failure: null },
    ]);
    await expect(stranger.call("POST /api/cancel", { dataset })).rejects.toMatchObject({
      code: "not-allowed",
    });
    expect((await store.cancellations(dataset)).count).toBe(0);
    await place.call("POST /api/cancel", { dataset });
    expect((await store.cancellations(dataset)).count).toBe(1);
  });
});
