import { expect, test } from "vitest";
import { quizPipeline, WAIVE } from "../support/pipeline.ts";

const WAIVING = ["--waive", WAIVE.waive.join(","), "--reason", WAIVE.reason];

async function audited() {
  const place = await quizPipeline();
  await place.pipeline.approvePlan("quiz", { signer: place.signer });
  const states = async () =>
    (await place.cli("status", "quiz", "--json")).json.environments.map(({ state }) => state);
  return { ...place, states };
}

test("one reading certifies every environment, and says once what they share", async () => {
  const { cli, pipeline, signer } = await audited();
  const signed = await cli("certify", "quiz", "--all", ...WAIVING, "--yes", "--json");
  expect(signed.json, signed.stderr).toMatchObject({ stage: "push" });
  expect(signed.stderr).toMatch(/2 certificates in quiz[^]*\n {2}north .*\n {2}south /);
  expect(signed.stderr.match(/A sample of undisputed cases/g)).toHaveLength(1);
  expect(signed.stderr.match(/This is its first certificate/g)).toHaveLength(1);
  expect(signed.stderr).toContain(WAIVE.reason);

  const confirm = () => expect.unreachable("Nothing is left to sign.");
  expect((await pipeline.certifyMany("quiz", { signer, confirm })).stage).toBe("push");
  expect((await pipeline.approvePush("quiz", { signer })).stage).toBe("pinned");
});

test("status offers to certify them all first, in a command that works as it is written", async () => {
  const { cli } = await audited();
  const { next } = (await cli("status", "quiz", "--json")).json;
  const [, ...words] = next.find(({ command }) => command.includes("certify")).command.split(" ");
  expect(words).toEqual(expect.arrayContaining(["--all", "--waive"]));
  expect((await cli(...words, "--yes", "--json")).json).toMatchObject({ stage: "push" });
});

test("none is certified if one is refused, is unknown, or changes while the signer reads", async () => {
  const { cli, pipeline, signer, write, states } = await audited();
  const refused = await cli("certify", "quiz", "--environment", "north,south", "--yes");
  expect(refused.status).toBe(3);
  expect(refused.stderr).toMatch(
    /1 of 2 environments cannot be certified, so none was.\nsouth does not/,
  );
  expect(refused.stderr.match(/--waive/g)).toHaveLength(1);

  const request = { signer, ...WAIVE };
  await expect(
    pipeline.certifyMany("quiz", { ...request, environments: ["north", "west"] }),
  ).rejects.toThrow("west");
  await expect(
    pipeline.certifyMany("quiz", { ...request, expect: "0".repeat(64) }),
  ).rejects.toMatchObject({ code: "unexpected-hash" });

  const confirm = async () => void (await write("datasets/quiz/south/evidence/late.txt", "Late."));
  await expect(pipeline.certifyMany("quiz", { ...request, confirm })).rejects.toThrow(/changed/);
  expect(await states()).toEqual(["audited", "draft"]);
});
