import { diffVersions } from "../../core/pipeline/certifying.ts";
import type { VersionDiff } from "../../schemas/versions.ts";
import { parseVersion } from "../version-argument.ts";
import { showDiff } from "../views/diff.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction(async ({ workspace, args: [dataset = "", from, to] }) => {
  const versions = { from: parseVersion(from), to: parseVersion(to) };
  const diff = await diffVersions(workspace, dataset, versions);
  return {
    json: diff,
    text: () => `${heading(diff)}\n${showDiff(diff, { limit: Infinity })}`,
  };
});

function heading({ dataset, from, to }: VersionDiff): string {
  if (from === null) return `${dataset} has no pinned version yet.`;
  return `${dataset}, from version ${from} to ${to === null ? "the work tree" : `version ${to}`}:`;
}
