import { readFile, rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { MAINTAINER, run } from "../../support/workspace.ts";
import { pinnedQuiz } from "./pinned-quiz.ts";

test("the shell lines in docs/trust.md accept a pin, and refuse a changed file or signature", async () => {
  const { root, folder, env, hash, git, write } = await pinnedQuiz();
  const page = await readFile(packageFile("docs", "trust.md"), "utf8");
  const [, lines] = /## Verifying without groundseal.*?```sh\n(.*?)```/s.exec(page)!;
  const script = lines.replace(/^dataset=.*/m, `dataset=quiz version=1 signer=${MAINTAINER}`);
  const check = (shell = "sh") => run(shell, ["-c", script], { cwd: root, env });
  for (const shell of ["sh", "bash"]) {
    expect(await check(shell)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`verified ${hash}`),
    });
  }

  const labels = "datasets/quiz/south/hidden/.labels";
  const [pin, plan] = await Promise.all(
    ["pin", "plan"].map((kind) => git("ls-files", `certifications/quiz/v1/${kind}-*.sig`)),
  );
  const changes = {
    byte: () => write(labels, "s2,attack\n"),
    added: () => write("datasets/quiz/extra", ""),
    signature: async () => write(pin, await readFile(join(root, plan))),
    async link() {
      await rename(join(root, labels), join(folder, "labels"));
      await symlink(join(folder, "labels"), join(root, labels));
    },
  };
  for (const [name, change] of Object.entries(changes)) {
    await git("reset", "--hard");
    await git("clean", "--force", "datasets");
    expect((await check()).status).toBe(0);
    await change();
    expect([name, (await check()).status]).not.toEqual([name, 0]);
  }
});
