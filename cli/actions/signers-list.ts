import { listSigners } from "../../core/pipeline/setup.ts";
import type { SignerList } from "../../schemas/signers.ts";
import { table } from "../layout.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction(async ({ workspace }) => {
  const list = await listSigners(workspace);
  return { json: list, text: () => showSigners(list) };
});

function showSigners({ signers }: SignerList): string {
  if (signers.length === 0)
    return "Nobody may sign here. Add someone with `groundseal signers add`.";
  const rows = signers.map(({ name, roles, fingerprint, retired, revoked }) => [
    name,
    (revoked && "revoked") || (retired && "retired") || roles.join(", ") || "none",
    fingerprint ?? "(unreadable)",
  ]);
  return table([["signer", "role", "key"], ...rows]);
}
