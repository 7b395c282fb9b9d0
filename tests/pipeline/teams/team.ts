import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Signer } from "../../../core/base/records/signing.ts";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { openWorkspace } from "../../../core/base/workspace/workspace.ts";
import { cloneOf } from "../publishing/pinning.ts";
import { run, type TemporaryWorkspace } from "../../support/workspace.ts";

export type Member = Awaited<ReturnType<typeof memberAt>>;

/** A person at work in one clone. */
export async function memberAt(place: TemporaryWorkspace, root: string, signer: Signer) {
  const env = { ...place.env, GROUNDSEAL_KEY: signer.keyFile };
  const git = (...args: string[]) => place.git("-C", root, ...args);
  const workspace = await openWorkspace(root);
  onTestFinished(workspace.close);
  await git("config", "user.email", signer.name);

  const attempt = (...args: string[]) =>
    run(process.execPath, [packageFile("dist", "cli.js"), ...args], { cwd: root, env });
  return {
    root,
    workspace,
    signer,
    env,
    git,
    attempt,
    /** Runs the built command, which has to succeed, and returns its JSON. */
    async cli(...args: string[]) {
      const { status, json, stdout, stderr } = await attempt(...args, "--json", "--yes");
      if (status !== 0) throw new Error(`groundseal ${args.join(" ")}: ${stdout}${stderr}`);
      return json;
    },
    read: (path: string) => readFile(join(root, path), "utf8"),
    async commit() {
      await git("add", "--all");
      await git("commit", "--quiet", "--allow-empty", "--message", "Work");
    },
    push: () => git("push", "--quiet", "origin", "HEAD:main"),
    pull: (how = "--no-rebase") => git("pull", "--quiet", "--no-edit", how, "origin", "main"),
  };
}

export async function joinTeam(place: TemporaryWorkspace, remote: string, signer: Signer) {
  return memberAt(place, await cloneOf(place, remote), signer);
}

/** Both commit what they did apart. The first pushes first, and both end with all of it. */
export async function exchange(first: Member, second: Member, how?: string) {
  await Promise.all([first.commit(), second.commit()]);
  await first.push();
  await second.pull(how);
  await second.push();
  await first.pull();
}
