import { appendFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { schemaOf } from "../../../core/base/store/postgres/address.ts";
import { runningQuiz } from "../../running/runs/running-quiz.ts";
import { pinnedQuiz } from "../../support/pipeline.ts";
import { hasPostgres, startPostgres } from "../../support/postgres.ts";
import { run, type TemporaryWorkspace } from "../../support/workspace.ts";

async function server() {
  const postgres = await startPostgres();
  onTestFinished(postgres.cleanup);
  return postgres;
}

const succeeding =
  ({ cli }: Pick<TemporaryWorkspace, "cli">) =>
  async (...args: string[]) => {
    const { status, stdout, stderr, json } = await cli(...args, "--json");
    expect(status, `${args.join(" ")}: ${stdout}${stderr}`).toBe(0);
    return json;
  };

describe.skipIf(!hasPostgres)("the built command on PostgreSQL", () => {
  test("takes a dataset from plan to pin, through a crash of the database", async () => {
    const [postgres, quiz] = await Promise.all([server(), runningQuiz()]);
    const { root, env, workspace } = quiz;
    await workspace.close();
    for (const name of await readdir(workspace.stateFolder))
      if (/^(store\.db|blobs)/.test(name))
        await rm(join(workspace.stateFolder, name), { recursive: true });
    Object.assign(env, { GROUNDSEAL_STORE_URL: postgres.url, GROUNDSEAL_LOG: "debug" });
    const command = succeeding(quiz);
    let restarted: Promise<void> | undefined;
    quiz.server.script = async () => {
      if (quiz.server.requests.length >= 3 && !restarted) {
        const killed = postgres.kill();
        restarted = killed.then(postgres.start);
        await killed;
      }
      return "yes";
    };

    await command("approve", "plan", "quiz", "--yes");
    expect(restarted).toBeDefined();
    await restarted;
    for (const name of ["north", "south"])
      await command(
        "certify",
        "quiz",
        "-e",
        name,
        "--yes",
        "--waive",
        "disputes",
        "--reason",
        "Known.",
      );
    await command("approve", "push", "quiz", "--yes");
    await command("verify", "quiz");
    await command("report", "quiz");

    expect(quiz.server.requests).toHaveLength(8);
    const { store } = await command("doctor", "--store");
    expect(store).toMatchObject({ checked: { runs: 8, grades: 8 }, damaged: [] });
    expect(await readdir(workspace.stateFolder)).not.toContain("store.db");
    const search = await run("grep", ["-rl", postgres.password, "."], { cwd: root, env });
    expect([search.status, search.stdout]).toEqual([1, ""]);
  });

  test("reports the same after a move, and names what is damaged later", async () => {
    const [postgres, quiz] = await Promise.all([server(), pinnedQuiz()]);
    const command = succeeding(quiz);
    await command("grade", "quiz");
    const read = async () => [
      await command("report", "quiz"),
      await command("status", "quiz"),
      await command("disputes", "quiz"),
      (await command("traces", "sql", "SELECT id, outcome FROM runs ORDER BY id")).rows,
    ];
    const before = await read();

    const url = postgres.url.replace(`:${postgres.password}`, "");
    await appendFile(join(quiz.root, "groundseal.yaml"), `store: { url: "${url}" }\n`);
    quiz.env.PGPASSWORD = postgres.password;
    expect(await command("store", "move")).toMatchObject({ to: url, runs: { added: 8 } });
    await quiz.workspace.close();
    await writeFile(join(quiz.workspace.stateFolder, "store.db"), "no longer read");
    expect(await read()).toEqual(before);

    const outputs = `${schemaOf(quiz.workspace.id)}.outputs`;
    await postgres.query(`UPDATE ${outputs} SET output = 'no' WHERE output = 'maybe'`);
    const { status, stdout } = await quiz.cli("doctor", "--store");
    expect(status).toBe(1);
    expect(stdout).toMatch(/run \w{12} \(quiz, case "n2", round 1\): a run's output differs/);
  });
});
