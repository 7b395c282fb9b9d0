import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { FAULT_KINDS, scheduleOf } from "./schedule.ts";
import { openSuite } from "./suite.ts";

test("a seed always gives the same schedule, and the first hundred have every kind of fault", () => {
  const hundred = () => Array.from({ length: 100 }, (_, index) => scheduleOf(index + 1));
  expect(hundred()).toEqual(hundred());
  const kinds = hundred().flatMap(({ faults }) => faults.map(({ kind }) => kind));
  expect(new Set(kinds)).toEqual(new Set(FAULT_KINDS));
});

test("Temporal is killed at every step, but only where a server is up", () => {
  const steps = { standing: new Set(), own: new Set() };
  for (let seed = 1; seed <= 100; seed++) {
    const { workers, faults } = scheduleOf(seed);
    for (const { kind, step } of faults)
      if (kind === "Temporal killed") steps[workers > 0 ? "standing" : "own"].add(step);
  }
  expect(steps).toEqual({ standing: new Set(["plan", "certify", "push"]), own: new Set(["plan"]) });
});

describe.runIf(process.platform === "linux")("a schedule ends as a calm run does", () => {
  let folder: string;
  let tryOut: Awaited<ReturnType<typeof openSuite>>;
  beforeAll(async () => {
    folder = await realpath(await mkdtemp(join(tmpdir(), "groundseal-faults-")));
    tryOut = await openSuite(folder);
  }, 600_000);
  afterAll(() => rm(folder, { recursive: true, force: true }));

  // None of these faults has a delay, so each strikes however busy the machine is.
  test.concurrent.each([
    { seed: 7, kinds: ["command killed", "provider returns rubbish"] },
    { seed: 15, kinds: ["Temporal killed", "push rejected"] },
  ])("with $kinds", async ({ seed, kinds }) => {
    const { failure, struck } = await tryOut(scheduleOf(seed));
    if (failure) expect.fail(failure);
    expect(struck.map(({ kind }) => kind)).toEqual(kinds);
  });
});
