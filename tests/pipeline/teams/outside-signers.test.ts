import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { resolveCases } from "../../../core/pipeline/resolving/resolve.ts";
import { report } from "../../../core/results/scores/score.ts";
import { addSigner } from "../../../core/pipeline/signers/signers-file.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { importQuiz } from "../../support/small-dataset.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

test("a dispute stays open for a reader who does not trust whoever resolved it", async () => {
  const place = await temporaryWorkspace();
  const { workspace } = place;
  const signers = await place.write("../trusted", await readFile(join(place.root, "signers")));
  const signer = await place.newSigner("auditor@example.com");
  const publicKeyFile = `${signer.keyFile}.pub`;
  await addSigner(workspace, { name: signer.name, publicKeyFile, role: "auditor" });
  await importQuiz(place);
  await checkpointsOf(place).pass({ kind: "plan" });
  const keep = { case: "s1", action: "keep" as const, reason: "Read.", sources: [] };
  await resolveCases(workspace, "quiz", [keep], { signer });

  const openWith = async (options: { signers?: string }) =>
    (await report(workspace, "quiz", { provisional: true, ...options })).disputes;
  expect(await openWith({})).toHaveLength(0);
  expect(await openWith({ signers })).toHaveLength(1);
});
