import type { Command } from "commander";
import type { VersionDiff } from "../../schemas/versions.ts";
import { examples, workspaceAction } from "../action.ts";
import { parseVersion } from "../version-argument.ts";

export function addDiff(program: Command): void {
  program
    .command("diff")
    .description("compare two versions of a dataset, case by case")
    .argument("<dataset>")
    .argument("[from]", "a pinned version, such as v1 (default: the newest)")
    .argument("[to]", "a pinned version (default: the work tree)")
    .addHelpText("after", examples("diff triage", "diff triage v1 v2"))
    .action(
      workspaceAction(async ({ workspace, args: [dataset = "", from, to] }) => {
        const versions = { from: parseVersion(from), to: parseVersion(to) };
        const { diffVersions } = await import("../../core/pipeline/versions/pinned.ts");
        const { showDiff } = await import("../views/diff.ts");
        const diff = await diffVersions(workspace, dataset, versions);
        return {
          json: diff,
          text: () => `${heading(diff)}\n${showDiff(diff, { limit: Infinity })}`,
        };
      }),
    );
}

function heading({ dataset, from, to }: VersionDiff): string {
  if (from === null) return `${dataset} has no pinned version yet.`;
  return `${dataset}, from version ${from} to ${to === null ? "the work tree" : `version ${to}`}:`;
}
