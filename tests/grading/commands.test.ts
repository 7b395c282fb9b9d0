import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { packageFile } from "../../core/base/system/package-files.ts";
import { grade, importRuns, report } from "../../index.ts";
import { Grading } from "../../schemas/grading.ts";
import { Report } from "../../schemas/report.ts";
import { pinnedQuiz } from "../support/pipeline.ts";
import { run } from "../support/workspace.ts";
import { exactCase, PROVISIONAL, quiz } from "./graded-dataset.ts";

const SOUTH = "south/cases/quiz.jsonl";

const refusal = (code: string, status = 3) => ({ status, json: { error: { code } } });

describe.each(["grade", "report"])("%s before the pin", (command) => {
  it("refuses unless it is provisional, and says so", async () => {
    const { cli } = await quiz([exactCase("a", "red")]);
    const refused = await cli(command, "quiz", "--json");
    expect(refused).toMatchObject(refusal("unpinned"));
    expect(refused.json.error.hint).toContain("--provisional");
    expect((await cli(command, "quiz", "--provisional")).stdout).toMatch(/provisional/i);
  });
});

describe("provisional grading", () => {
  it("needs an approved plan", async () => {
    const { workspace } = await quiz([exactCase("a", "red")], { isApproved: false });
    await expect(grade(workspace, "quiz", PROVISIONAL)).rejects.toMatchObject({
      code: "out-of-order",
    });
  });

  it("says how to run a variant as well as how to import, when there are no runs", async () => {
    const { cli } = await quiz([exactCase("a", "red")]);
    const { stdout } = await cli("grade", "quiz", "--provisional");
    expect(stdout).toMatch(/has 0 runs[^]*`groundseal start quiz`[^]*`groundseal import runs /);
  });

  it("honours an expected hash and outside signers", async () => {
    const { workspace, write } = await quiz([exactCase("a", "red")]);
    const attempt = (options: object) => grade(workspace, "quiz", { ...PROVISIONAL, ...options });
    const { hash } = await attempt({});
    await expect(attempt({ expect: hash })).resolves.toMatchObject({ hash });
    await expect(attempt({ expect: "0".repeat(64) })).rejects.toMatchObject({
      code: "unexpected-hash",
    });
    await expect(attempt({ signers: await write("../nobody", "") })).rejects.toMatchObject({
      code: "out-of-order",
    });
  });

  it("names the file and line of a case that is not valid", async () => {
    const { cli } = await quiz([exactCase("a", "red"), exactCase("a", "blue")]);
    const refused = await cli("grade", "quiz", "--provisional", "--json");
    expect(refused).toMatchObject(refusal("invalid-input", 2));
    expect(refused.json.error.message).toMatch(/cases\/all\.yaml:\d+: case a/);
  });
});

describe("a pinned dataset", () => {
  it("is graded without Temporal, shows its waivers, and is refused once changed or untrusted", async () => {
    const { cli, edit, write, root, env } = await pinnedQuiz();

    const withoutTemporal = await write("../no-temporal.mjs", NO_TEMPORAL);
    const json = async (...args: string[]) => {
      const command = [
        "--import",
        withoutTemporal,
        packageFile("dist", "cli.js"),
        ...args,
        "--json",
      ];
      return (await run(process.execPath, command, { cwd: root, env })).json;
    };
    expect(Grading.parse(await json("grade", "quiz", "--fresh"))).toMatchObject({
      provisional: false,
      graded: 8,
    });
    expect(Report.parse(await json("report", "quiz", "--provisional"))).toMatchObject({
      provisional: false,
      variants: [
        { name: "alpha", passRate: 0.75 },
        { name: "beta", passRate: 0.5 },
      ],
    });
    expect((await cli("report", "quiz")).stdout).toMatch(
      /pinned version 1[^]*waived +disputes in south: Known\./,
    );

    const signers = await readFile(join(root, "signers"), "utf8");
    const demoted = join(root, "..", "demoted");
    await writeFile(demoted, signers.replaceAll("maintainer@groundseal", "auditor@groundseal"));
    for (const command of ["grade", "report"])
      expect(await cli(command, "quiz", "--signers", demoted, "--json")).toMatchObject(
        refusal("not-allowed"),
      );
    await edit(SOUTH, '"yes"', '"no"');
    for (const command of ["grade", "report"])
      expect(await cli(command, "quiz", "--json")).toMatchObject(refusal("changed"));
  });

  it("shows a dispute that later runs raise, and stays pinned", async () => {
    const { workspace, write, cli } = await pinnedQuiz();
    const file = await write(
      "../later.csv",
      "case,variant,family,output\nn2,gamma,third,maybe\nn2,delta,fourth,maybe\n",
    );
    await importRuns(workspace, { dataset: "quiz", file });
    expect(await report(workspace, "quiz")).toMatchObject({
      provisional: false,
      disputes: [{ case: "n2", state: "open" }],
    });
    expect((await cli("report", "quiz")).stdout).toMatch(/1 open dispute.*\n +n2: /);
  });

  it(
    "is graded from its tag during an edit, uses up no flip, and is marked once superseded",
    { tags: ["long"] },
    async () => {
      const { pin, edit, workspace, cli } = await pinnedQuiz();
      await grade(workspace, "quiz");
      await edit(SOUTH, '"yes"', '"no"');
      expect(await grade(workspace, "quiz", PROVISIONAL)).toMatchObject({
        provisional: true,
        flips: { length: 2 },
      });
      expect(await grade(workspace, "quiz@v1")).toMatchObject({ provisional: false, flips: [] });
      expect((await grade(workspace, "quiz", PROVISIONAL)).flips).toEqual([]);

      await pin();
      expect((await report(workspace, "quiz")).variants[0]).toMatchObject({ passRate: 1 });
      expect((await cli("report", "quiz@v1")).stdout).toMatch(
        /version 1, SUPERSEDED[^]*alpha +first +75\.0%/,
      );
    },
  );
});

/** Makes any import of a Temporal package fail. */
const NO_TEMPORAL = `
import { register } from "node:module";
const hook = \`export function resolve(name, context, next) {
  if (name.startsWith("@temporalio/")) throw new Error("Loaded " + name);
  return next(name, context);
}\`;
register("data:text/javascript," + encodeURIComponent(hook));
`;
