import { tmpdir } from "node:os";
import { Command } from "commander";
import { expect, test } from "vitest";
import { COMMANDS } from "../../cli/commands/index.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { run } from "../support/workspace.ts";

const ROWS = Object.values(COMMANDS).flatMap((commands) => Object.entries(commands));
const groundseal = (...args: string[]) =>
  run(process.execPath, [packageFile("dist", "cli.js"), ...args], { cwd: tmpdir(), env: {} });

test("each command is listed once, under the word that names it", () => {
  const added = ROWS.map(([, add]) => {
    const program = new Command();
    add(program);
    return program.commands.map((command) => command.name()).join();
  });
  expect(added).toEqual([...new Set(ROWS.map(([word]) => word))]);
});

test("help and suggestions know every command", async () => {
  const { stdout } = await groundseal("--help");
  for (const [word] of ROWS) expect(stdout).toContain(`\n  ${word} `);
  expect((await groundseal("help", "traces")).stdout).toContain("rebuild");
  expect((await groundseal("trace")).stderr).toContain("Did you mean traces?");
});

test("an option's value is not taken for the command", async () => {
  const { stdout } = await groundseal("--key", "grade", "verify", "--help");
  expect(stdout).toContain("Usage: groundseal verify");
});

test("bad usage is told in sentences, like any other error", async () => {
  expect((await groundseal("aprove")).stderr).toMatch(
    /^Error: Unknown command 'aprove'\. Did you mean approve\?\n/,
  );
  expect((await groundseal("start")).stderr).toMatch(
    /^Error: Missing required argument 'dataset'\.\n/,
  );
});

test("the list of commands fits 80 columns", async () => {
  const { stdout } = await groundseal("--help");
  expect(stdout.split("\n").filter((line) => line.length > 80)).toEqual([]);
});
