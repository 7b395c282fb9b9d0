import { Command } from "commander";
import { GroundsealError } from "../core/base/errors.ts";
import { packageVersion } from "../core/base/system.ts";
import type { GlobalOptions } from "./action.ts";
import { COMMANDS } from "./commands/index.ts";
import { examples } from "./definition.ts";
import { warnOfRepeatedFlags } from "./repeated-flags.ts";

export async function runProgram(args: string[]): Promise<void> {
  const program = programFor(args);
  warnOfRepeatedFlags(program, (message) => process.stderr.write(`Warning: ${message}\n`));
  await program.parseAsync(args, { from: "user" });
}

/** The program with the command that `args` names, or else with every command. */
export function programFor(args: string[]): Command {
  const program = bareProgram();
  addCommands(program, program.parseOptions(args).operands[0]);
  return program;
}

function bareProgram(): Command {
  return (
    new Command("groundseal")
      .description(
        "Certify a benchmark's ground truth, pin it, and refuse to grade against anything else.",
      )
      .version(packageVersion(), "-V, --version", "print the version")
      .option("-C <folder>", "run as if started in this folder")
      .option("--json", "print one JSON document on standard output")
      .option("-y, --yes", "sign without asking for confirmation")
      .option("--key <file>", "the SSH key to sign with")
      .helpOption("-h, --help", "show this help")
      // With its arguments, the longest command would leave no room to wrap the descriptions.
      .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
      .configureOutput({ outputError: () => undefined })
      .exitOverride()
      .helpCommand("help [command]", "show a command's arguments, options and examples")
      .addHelpText(
        "after",
        examples(
          "demo",
          "init my-benchmarks",
          "import cases cases.csv --dataset triage",
          "start triage",
        ),
      )
      .hook("preAction", (self) => enter(self.opts<GlobalOptions & { C?: string }>().C))
  );
}

/** Adding them all takes longer than many take to run, and only help and suggestions need all. */
function addCommands(program: Command, named = ""): void {
  const isKnown = Object.values(COMMANDS).some((commands) => Object.hasOwn(commands, named));
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);
    for (const [word, addCommand] of Object.entries(commands))
      if (!isKnown || word === named) addCommand(program);
  }
}

function enter(folder: string | undefined): void {
  try {
    if (folder !== undefined) process.chdir(folder);
  } catch {
    throw new GroundsealError(
      "not-found",
      `There is no folder ${folder ?? ""}.`,
      "Check the path after -C.",
    );
  }
}
