import { chmod, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadDataset, openDataset } from "../../../core/grading/loading/load.ts";
import { findKeptSnapshot, keepSnapshot } from "../../../core/dataset/integrity/snapshot.ts";
import { verifyDataset } from "../../../core/grading/loading/verify-dataset.ts";
import { refuseIgnoredFiles } from "../../../core/pipeline/publishing/contents.ts";
import { previewPublication } from "../../../core/pipeline/publishing/preview.ts";
import { publish } from "../../../core/pipeline/publishing/publish.ts";
import { initWorkspace } from "../../../core/pipeline/setup/init.ts";
import { openWorkspace } from "../../../core/base/workspace/workspace.ts";
import { Publication, PublicationPreview } from "../../../schemas/publication.ts";
import { MAINTAINER, temporaryWorkspace } from "../../support/workspace.ts";
import {
  addRemote,
  caseYaml,
  cloneOf,
  LOGINS,
  pinAndPublish,
  publishTriage,
  pushFromElsewhere,
  signPin,
  triageWorkspace,
  writeTriage,
} from "./pinning.ts";

const verifies = async (folder: string, reference = "triage") =>
  (await verifyDataset(await openWorkspace(folder), reference)).ok;

describe("committing", () => {
  test("a clone of the remote verifies, even one that converts line endings", async () => {
    const place = await triageWorkspace();
    const remote = await addRemote(place);
    const result = Publication.parse(await pinAndPublish(place));

    expect(result).toMatchObject({
      tag: "triage/v1",
      branch: "main",
      remote: "origin",
      pushed: true,
    });
    expect(await place.git("-C", remote, "rev-parse", "main", "triage/v1^{}")).toBe(
      `${result.commit}\n${result.commit}`,
    );
    expect(await place.git("status", "--porcelain")).toBe("");
    const clone = await cloneOf(place, remote, "--config", "core.autocrlf=true");
    expect([await verifies(clone), await verifies(clone, "triage@v1")]).toEqual([true, true]);
  });

  test("other staged, unstaged and untracked work stays as it was, and out of the commit", async () => {
    const place = await triageWorkspace();
    await place.write("notes.md", "staged");
    await place.git("add", "notes.md");
    await place.write("notes.md", "edited since");
    await place.write("datasets/triage-two/plan.yaml", "goal: another");
    const others = ["notes.md", "datasets/triage-two"];
    const before = await place.git("status", "--porcelain", "--", ...others);

    expect(await pinAndPublish(place)).toMatchObject({ remote: null, pushed: false });
    expect(await place.git("status", "--porcelain")).toBe(before);
    expect(await place.git("show", ":notes.md")).toBe("staged");
    expect(await place.git("ls-tree", "-r", "HEAD", "--", ...others)).toBe("");
  });

  test("publishing twice makes one commit", async () => {
    const place = await triageWorkspace();
    await addRemote(place);
    const first = await pinAndPublish(place);
    expect(await publishTriage(place)).toEqual(first);
    expect(await place.git("rev-list", "--count", "HEAD")).toBe("2");
  });

  test("a workspace in a subfolder, with odd file names, is published and read back", async () => {
    const place = await temporaryWorkspace();
    const root = join(place.root, "team [a]/bench");
    await initWorkspace(root, { key: place.signer.keyFile });
    await writeTriage(place, "team [a]/bench/");
    for (const name of ["a *b?.txt", "cafe\u0301.txt", '-"q".txt', "empty"])
      await place.write(
        `team [a]/bench/datasets/triage/windows/evidence/${name}`,
        name === "empty" ? "" : name,
      );
    await pinAndPublish({ workspace: await openWorkspace(root), signer: place.signer });

    const clone = await cloneOf(place, place.root);
    expect(await verifies(join(clone, "team [a]/bench"), "triage@v1")).toBe(true);
  });

  test("a tag stays sound when the workspace's folder is moved, and one that was moved is refused", async () => {
    const place = await temporaryWorkspace();
    const [old, moved] = [join(place.root, "old"), join(place.root, "new")];
    await initWorkspace(old, { key: place.signer.keyFile });
    await writeTriage(place, "old/");
    const { commit } = await pinAndPublish({
      workspace: await openWorkspace(old),
      signer: place.signer,
    });
    await place.git("mv", "old", "new");
    await place.git("commit", "--message", "Move the benchmark");

    expect(await verifies(moved, "triage@v1")).toBe(true);
    expect(await publishTriage({ workspace: await openWorkspace(moved) })).toMatchObject({
      commit,
    });

    await place.git("mv", "new", "old");
    await place.write(`old/${LOGINS}`, "user,host\n");
    await place.git("commit", "--all", "--message", "Change the evidence");
    await place.git("tag", "--force", "triage/v1");
    await place.git("reset", "--hard", "HEAD^");
    expect(await verifies(moved, "triage@v1")).toBe(false);
  });

  test("a repository with no commit yet gets its first", async () => {
    const place = await triageWorkspace();
    await place.git("update-ref", "-d", "HEAD");
    await place.git("read-tree", "--empty");
    await pinAndPublish(place);
    expect(await verifies(await cloneOf(place, place.root))).toBe(true);
  });

  test("files that git would alter are refused, and nothing is committed", async () => {
    const place = await triageWorkspace();
    await place.write(".gitattributes", "*.csv text\n");
    await expect(pinAndPublish(place)).rejects.toMatchObject({
      code: "changed",
      problems: [{ path: LOGINS }],
    });
    expect(await place.git("rev-list", "--count", "--all")).toBe("1");
  });

  test("an edit after the signature never reaches the commit", async () => {
    const place = await triageWorkspace();
    const signed = await signPin(place);
    const store = await place.workspace.store();
    await keepSnapshot(store, signed.snapshot);
    await place.write(LOGINS, "edited");
    const options = { version: 1, author: MAINTAINER };
    await expect(publish(place.workspace, signed, options)).rejects.toMatchObject({
      code: "changed",
    });

    const kept = await findKeptSnapshot(store, "triage", signed.snapshot.hash);
    await publish(place.workspace, await loadDataset(kept!), options);
    expect(await verifies(place.root, "triage@v1")).toBe(true);
    expect(await readFile(join(place.root, LOGINS), "utf8")).toBe("edited");
  });

  test("a tag of the same name that holds something else is never moved", async () => {
    const place = await triageWorkspace();
    await place.git("tag", "triage/v1");
    await expect(pinAndPublish(place)).rejects.toMatchObject({ code: "not-allowed" });
    expect(await place.git("rev-list", "--count", "--all")).toBe("1");
  });

  test.each([{ branch: "a..b" }, { branch: "--force" }, { remote: "nowhere" }])(
    "%o is bad usage",
    async (options) => {
      await expect(pinAndPublish(await triageWorkspace(), options)).rejects.toMatchObject({
        code: "usage",
      });
    },
  );
});

describe("ignored and external files", () => {
  test("an ignored file is refused with its rule, unless it is external or un-ignored", async () => {
    const place = await triageWorkspace();
    const check = async () =>
      refuseIgnoredFiles(place.workspace, await openDataset(place.workspace, "triage"));
    await place.write(".gitignore", "*.csv\n");
    await expect(check()).rejects.toMatchObject({
      code: "invalid-input",
      problems: [{ path: LOGINS, message: "is ignored by `*.csv` in .gitignore:1" }],
    });
    await place.write(".gitignore", "*.csv\n!logins.csv\n");
    await expect(check()).resolves.toBeUndefined();
    await place.write(".gitignore", "*.csv\n");
    await place.write("datasets/triage/windows/environment.yaml", "external: [evidence/*.csv]");
    await expect(check()).resolves.toBeUndefined();
  });

  test("the preview lists exactly what is then committed, and external evidence stays out", async () => {
    const place = await triageWorkspace();
    await pinAndPublish(place);
    const edited = caseYaml("patch", "A patch ran", "malicious");
    await place.write("datasets/triage/windows/cases/patch.yaml", edited);
    await place.write("datasets/triage/windows/environment.yaml", "external: [evidence/]");
    const dataset = await signPin(place, 2);
    const preview = PublicationPreview.parse(
      await previewPublication(place.workspace, dataset, { version: 2 }),
    );
    await publishTriage(place, { version: 2 });

    const written = await place.git(
      "diff",
      "--name-only",
      "--no-renames",
      "--diff-filter=AM",
      "HEAD^",
      "HEAD",
    );
    expect(preview.files.map(({ path }) => path).sort()).toEqual(written.split("\n"));
    expect(preview.files).toContainEqual({
      path: "datasets/triage/windows/cases/patch.yaml",
      bytes: edited.length,
    });
    expect(preview).toMatchObject({ removed: [LOGINS], external: { files: 1, bytes: 22 } });
    expect(await place.git("ls-tree", "HEAD", LOGINS)).toBe("");
  });
});

describe("pushing", () => {
  test.each(["--no-rebase", "--rebase"])(
    "a rejected push changes nothing there, and works after pull %s",
    async (style) => {
      const place = await triageWorkspace();
      const remote = await addRemote(place);
      const theirs = await pushFromElsewhere(place, remote);
      await expect(pinAndPublish(place)).rejects.toMatchObject({
        code: "push-failed",
        hint: expect.stringMatching(/git pull.*groundseal approve push triage`/),
      });
      expect(await place.git("-C", remote, "show-ref")).toBe(`${theirs} refs/heads/main`);

      await place.git("pull", "--no-edit", style, "origin", "main");
      const { commit } = await publishTriage(place);
      const history = await place.git("-C", remote, "rev-list", "main");
      expect(history.split("\n")).toEqual(expect.arrayContaining([theirs, commit]));
      expect(await verifies(await cloneOf(place, remote), "triage@v1")).toBe(true);
    },
  );

  test("a version that never arrived goes along with the next", async () => {
    const place = await triageWorkspace();
    const remote = await addRemote(place);
    await place.git("remote", "set-url", "origin", `${remote}-missing`);
    await expect(pinAndPublish(place)).rejects.toMatchObject({ code: "push-failed" });
    await place.git("remote", "set-url", "origin", remote);
    await place.write(LOGINS, "more");
    await pinAndPublish(place, { version: 2 });
    expect(await place.git("-C", remote, "tag")).toBe("triage/v1\ntriage/v2");
  });

  test("repeating a finished push succeeds after the remote has moved on", async () => {
    const place = await triageWorkspace();
    const remote = await addRemote(place);
    const first = await pinAndPublish(place);
    await pushFromElsewhere(place, remote);
    expect(await publishTriage(place)).toEqual(first);
  });

  test("a version that someone else pushed first stands", async () => {
    const place = await triageWorkspace();
    const remote = await addRemote(place);
    await place.git("-C", remote, "tag", "triage/v1", "main");
    const before = await place.git("-C", remote, "show-ref");
    await expect(pinAndPublish(place)).rejects.toThrow("someone else pinned version 1 first");
    expect(await place.git("-C", remote, "show-ref")).toBe(before);
    expect(await place.git("tag")).toBe("");
  });

  test("after a squash merge, a shallow clone takes the remote's tag and pushes nothing", async () => {
    const place = await triageWorkspace();
    const remote = await addRemote(place);
    const { commit } = await pinAndPublish(place, { branch: "review" });
    const merger = await cloneOf(place, remote);
    await place.git("-C", merger, "merge", "--squash", "origin/review");
    await place.git("-C", merger, "commit", "--message", "Squashed");
    await place.git("-C", merger, "push", "--quiet", "origin", "main", ":review");
    const clone = await cloneOf(place, `file://${remote}`, "--depth=1");
    await pushFromElsewhere(place, remote);
    const before = await place.git("-C", remote, "show-ref");

    expect(await publishTriage({ workspace: await openWorkspace(clone) })).toMatchObject({
      commit,
    });
    expect(await place.git("-C", clone, "rev-parse", "triage/v1^{}")).toBe(commit);
    expect(await place.git("-C", remote, "show-ref")).toBe(before);
    expect(await verifies(clone, "triage@v1")).toBe(true);
  });

  test("a review branch leaves the current one alone, even when the retry does not name it", async () => {
    const place = await triageWorkspace();
    const remote = await addRemote(place);
    const main = await place.git("rev-parse", "main");
    const hook = join(remote, "hooks", "pre-receive");
    await writeFile(hook, "#!/bin/sh\necho closed for maintenance\nexit 1\n");
    await chmod(hook, 0o755);
    await expect(pinAndPublish(place, { branch: "review/triage" })).rejects.toMatchObject({
      message: expect.stringContaining("closed for maintenance"),
      hint: expect.stringContaining("--branch review/triage"),
    });
    await rm(hook);

    expect(await publishTriage(place)).toMatchObject({ branch: "review/triage", pushed: true });
    expect(await place.git("rev-parse", "HEAD", "origin/main")).toBe(`${main}\n${main}`);
    expect(await place.git("diff", "--cached")).toBe("");
    expect(await verifies(await cloneOf(place, remote, "--branch", "review/triage"))).toBe(true);
  });
});
