import { expect, test } from "vitest";
import type { ResolutionRequest } from "../../../core/pipeline/resolving/request.ts";
import { resolveCases } from "../../../core/pipeline/resolving/resolve.ts";
import { addSigner } from "../../../core/pipeline/signers/signers-file.ts";
import { datasetStatus } from "../../../core/pipeline/standing/status.ts";
import { addRemote } from "../publishing/pinning.ts";
import { certificateFor, checkpointsOf } from "../../support/checkpoints.ts";
import { importQuiz } from "../../support/small-dataset.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { exchange, joinTeam, memberAt, type Member } from "./team.ts";

const resolve = ({ workspace, signer }: Member, ...requests: Partial<ResolutionRequest>[]) =>
  resolveCases(
    workspace,
    "quiz",
    requests.map((it) => ({ reason: "Read.", sources: ["https://example.com"], ...it }) as any),
    { signer },
  );

test("neighbouring resolutions merge, and two of one case wait for a third", async () => {
  const place = await temporaryWorkspace();
  const { pass, audit, sign } = checkpointsOf(place);
  const signer = await place.newSigner("auditor@example.com");
  const publicKeyFile = `${signer.keyFile}.pub`;
  await addSigner(place.workspace, { name: signer.name, publicKeyFile, role: "auditor" });
  await importQuiz(place);
  await pass({ kind: "plan" });
  await audit();
  const maintainer = await memberAt(place, place.root, place.signer);
  await maintainer.commit();
  const auditor = await joinTeam(place, await addRemote(place), signer);

  await resolve(
    maintainer,
    { case: "s1", action: "correct", value: "no" },
    { case: "n1", action: "keep" },
    { case: "n2", action: "keep" },
  );
  await resolve(
    auditor,
    { case: "s2", action: "also-accept", value: "never" },
    { case: "n1", action: "drop" },
    { case: "n2", action: "keep" },
  );
  await exchange(maintainer, auditor);
  expect(await maintainer.read("datasets/quiz/south/cases/quiz.jsonl")).toMatch(
    /"s1".*"expected":"no".*\n.*"s2".*never.*\n$/,
  );
  expect((await datasetStatus(place.workspace, "quiz")).conflicts).toMatchObject([
    { case: "n1", resolutions: [{ action: "keep" }, { action: "drop" }] },
  ]);
  await audit();
  const north = { ...certificateFor("north"), waive: [] };
  await expect(sign(north)).rejects.toThrow("resolutions that conflict, of case n1");

  await resolve(maintainer, { case: "n1", action: "drop" });
  expect((await datasetStatus(place.workspace, "quiz")).conflicts).toEqual([]);
  expect((await sign(north)).kind).toBe("certificate");
});
