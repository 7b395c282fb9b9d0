import { InvalidArgumentError, type Command } from "commander";
import type { GateOptions } from "../../core/results/comparing/gate.ts";
import type { Floor } from "../../schemas/comparison.ts";
import { examples, positiveInteger, workspaceAction } from "../action.ts";
import { withTrustOptions } from "../trust-options.ts";

export function addGate(program: Command): void {
  withTrustOptions(program.command("gate"))
    .description("decide whether a variant may be released; exits 0 only if so")
    .argument("<dataset>", "its name, or NAME@vN; it must be pinned")
    .argument("<variant>")
    .option("--baseline <variant>", "what it must be no worse than; NAME@HASH is an earlier state")
    .option(
      "--margin <share>",
      "the fall in pass rate to tolerate, such as 0.02 (default: 0)",
      share,
    )
    .option("--floor <k=rate>", "the lowest pass^k to accept; repeatable", addFloor)
    .addHelpText(
      "after",
      examples(
        "gate triage careful --baseline hasty",
        "gate triage careful --baseline careful@3fa9 --margin 0.02",
        "gate triage careful --floor 10=0.9 --signers /etc/groundseal/allowed_signers",
      ),
    )
    .action(
      workspaceAction<GateOptions & { floor?: Floor[] }>(
        async ({ workspace, args: [reference = "", variant = ""], options, terminal }) => {
          const { gate } = await import("../../core/results/comparing/gate.ts");
          const { showGate } = await import("../views/gate.ts");
          const { gradingProgress } = await import("../views/grading.ts");
          const result = await gate(workspace, reference, variant, {
            ...options,
            floors: options.floor,
            onProgress: gradingProgress(terminal),
          });
          return { json: result, text: () => showGate(result), exitStatus: result.passed ? 0 : 1 };
        },
      ),
    );
}

function share(text: string): number {
  const [, digits, percentSign] = /^(\d+|\d*\.\d+)(%?)$/.exec(text) ?? [];
  const value = Number(digits) / (percentSign ? 100 : 1);
  if (value <= 1) return value;
  throw new InvalidArgumentError("It takes a share from 0 to 1, such as 0.05 or 5%.");
}

function addFloor(text: string, earlier: Floor[] = []): Floor[] {
  const [, k, rate] = /^(\d+)=(.+)$/.exec(text) ?? [];
  if (k === undefined || rate === undefined)
    throw new InvalidArgumentError("Write it as K=RATE: 3=0.9 asks for a pass^3 of 90% or more.");
  return [...earlier, { k: positiveInteger(k), rate: share(rate) }];
}
