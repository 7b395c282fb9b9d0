import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chmod, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verifyDataset } from "../../../core/grading/loading/verify-dataset.ts";
import { openWorkspace } from "../../../core/base/workspace/workspace.ts";
import type { TemporaryWorkspace } from "../../support/workspace.ts";
import { addRemote, cloneOf, publishTriage, signPin, triageWorkspace } from "./pinning.ts";

/** Publishes in a process group of its own, which a hook kills whole, git included. */
async function publishUntilKilled(place: TemporaryWorkspace, hookName: string, condition: string) {
  const hook = await place.write(
    `.git/hooks/${hookName}`,
    `#!/bin/sh\nif ${condition}; then kill -9 0; fi\n`,
  );
  await chmod(hook, 0o755);
  const script = join(import.meta.dirname, "publishing-command.ts");
  const child = spawn(process.execPath, ["--import", "tsx", script, place.root], {
    env: place.env,
    detached: true,
    stdio: "ignore",
  });
  const [, signal] = await once(child, "exit");
  expect(signal).toBe("SIGKILL");
  await rm(hook);
}

const updating = (state: string, reference: string) => `[ $1 = ${state} ] && grep -q ${reference}`;
const IN_REAL_INDEX = '[ -z "$GIT_INDEX_FILE" ]';

test.each([
  ["building the tree", "post-index-change", "true", undefined],
  [
    "holding the index's lock",
    "post-index-change",
    `${IN_REAL_INDEX} && : > .git/index.lock`,
    "index.lock",
  ],
  [
    "holding the branch's lock",
    "reference-transaction",
    updating("prepared", "refs/heads/"),
    "refs/heads/main.lock",
  ],
  [
    "between commit and tag",
    "reference-transaction",
    updating("committed", "refs/heads/"),
    undefined,
  ],
  [
    "holding the tag's lock",
    "reference-transaction",
    updating("prepared", "refs/tags/"),
    "refs/tags/triage/v1.lock",
  ],
  ["about to push", "pre-push", "true", undefined],
  [
    "just after the push",
    "reference-transaction",
    updating("prepared", "refs/remotes/"),
    "refs/remotes/origin/main.lock",
  ],
])(
  "publishing that is killed while %s finishes when repeated",
  async (_, hook, condition, lock) => {
    const place = await triageWorkspace();
    const remote = await addRemote(place);
    await signPin(place);
    await publishUntilKilled(place, hook, condition);
    if (lock) expect(existsSync(join(place.root, ".git", lock))).toBe(true);

    const { commit } = await publishTriage(place);
    if (lock) expect(existsSync(join(place.root, ".git", lock))).toBe(false);
    expect(await place.git("rev-list", "--count", "--all")).toBe("2");
    expect(await place.git("status", "--porcelain")).toBe("");
    expect(await place.git("rev-parse", "origin/main")).toBe(commit);
    const clone = await openWorkspace(await cloneOf(place, remote));
    expect(await verifyDataset(clone, "triage@v1")).toMatchObject({ ok: true });
  },
);

test("a lock that another git holds is reported and left in place", async () => {
  const place = await triageWorkspace();
  await signPin(place);
  const lock = await place.write(".git/index.lock", "");
  for (let attempt = 0; attempt < 2; attempt++)
    await expect(publishTriage(place)).rejects.toMatchObject({
      code: "git-failed",
      message: expect.stringContaining("index.lock"),
    });
  expect(existsSync(lock)).toBe(true);
  expect(await place.git("rev-list", "--count", "--all")).toBe("1");
});
