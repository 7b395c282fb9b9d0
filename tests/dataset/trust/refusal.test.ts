import { appendFile, cp, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verifyDataset } from "../../../core/grading/loading/verify-dataset.ts";
import { writeStatement } from "../../../core/base/records/statements.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { importQuiz } from "../../support/small-dataset.ts";
import {
  MAINTAINER,
  temporaryWorkspace,
  type TemporaryWorkspace,
} from "../../support/workspace.ts";
import { pinnedQuiz } from "./pinned-quiz.ts";

/** The exit status and error code that `verify`, `grade` and `report` agree on. */
async function verdict({ cli }: TemporaryWorkspace, ...flags: string[]) {
  const verdicts = new Set<string>();
  for (const command of ["verify", "grade", "report"]) {
    const { status, json } = await cli(command, "quiz", "--json", ...flags);
    verdicts.add(`${status} ${json.error?.code ?? "ok"}`);
  }
  return [...verdicts].join(", ");
}

test("a bare-bones clone verifies, and gets no store and no server", async () => {
  const { cli, git, folder, hash } = await pinnedQuiz();
  const clone = join(folder, "clone");
  await git(
    "clone",
    "-q",
    "--depth=1",
    "--no-tags",
    "-c",
    "core.autocrlf=true",
    `file://${folder}/workspace`,
    clone,
  );
  const before = await readdir(clone);
  expect(await cli("-C", clone, "verify", "quiz", "--json")).toMatchObject({
    status: 0,
    json: { ok: true, hash, problems: [] },
  });
  expect(before).not.toContain(".groundseal");
  expect(await readdir(clone)).toEqual(before);
});

test("a dataset is refused until it is pinned, and again once it changes", async () => {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  await checkpointsOf(place).certifyAll();
  expect(await verdict(place)).toBe("3 unpinned");
  await checkpointsOf(place).pin();
  expect(await verdict(place)).toBe("0 ok");
  await appendFile(join(place.root, "datasets/quiz/north/environment.yaml"), " ");
  expect(await verdict(place)).toBe("3 changed");
});

test("a signer needs the role, and --signers and --expect take trust from outside", async () => {
  const quiz = await pinnedQuiz();
  const signers = await readFile(join(quiz.root, "signers"), "utf8");
  const key = await readFile(`${(await quiz.newSigner("other")).keyFile}.pub`, "utf8");
  const same = await quiz.write("../same", signers);
  const other = await quiz.write(
    "../other",
    `${MAINTAINER} namespaces="maintainer@groundseal" ${key}`,
  );
  expect(await verdict(quiz, "--signers", other)).toBe("3 not-allowed");
  expect(await verdict(quiz, "--expect", "0".repeat(64))).toBe("3 unexpected-hash");

  await quiz.write("signers", signers.replaceAll("maintainer@groundseal", "auditor@groundseal"));
  expect(await verdict(quiz)).toBe("3 not-allowed");
  expect(await verdict(quiz, "--signers", same, "--expect", quiz.hash)).toBe("0 ok");
});

test("statements cannot be replayed for another dataset, version or workspace", async () => {
  const { root, workspace } = await pinnedQuiz();
  const misplaced = {
    ok: false,
    problems: expect.arrayContaining([expect.objectContaining({ code: "misplaced" })]),
  };
  const copy = (from: string, to: string) => cp(from, to, { recursive: true });
  const other = await temporaryWorkspace();
  await copy(join(root, "signers"), join(other.root, "signers"));
  for (const folder of ["datasets", "certifications"]) {
    await copy(join(root, folder), join(other.root, folder));
    await copy(join(root, folder, "quiz"), join(root, folder, "twin"));
  }
  expect(await verifyDataset(other.workspace, "quiz")).toMatchObject(misplaced);
  expect(await verifyDataset(workspace, "twin")).toMatchObject(misplaced);
  await copy(join(root, "certifications/quiz/v1"), join(root, "certifications/quiz/v2"));
  expect(await verifyDataset(workspace, "quiz")).toMatchObject(misplaced);
});

test("a pin is refused if any record behind it is altered", async () => {
  const { root, workspace, git } = await pinnedQuiz();
  const records = (await git("ls-files", "certifications/quiz")).split("\n");
  expect(records.length).toBeGreaterThanOrEqual(13);
  for (const path of records) {
    const text = await readFile(join(root, path), "utf8");
    await writeFile(join(root, path), `${text.slice(0, 50)}#${text.slice(51)}`);
    expect([path, (await verifyDataset(workspace, "quiz")).ok]).toEqual([path, false]);
    await writeFile(join(root, path), text);
  }
});

test("two pins for one version are refused", async () => {
  const { workspace, checkpoints } = await pinnedQuiz();
  await writeStatement(workspace, (await checkpoints.sign({ kind: "pin" })).signed);
  expect(await verifyDataset(workspace, "quiz")).toMatchObject({
    ok: false,
    problems: [{ code: "two-pins" }, { code: "two-pins" }],
  });
});
