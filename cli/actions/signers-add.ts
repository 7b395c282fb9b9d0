import { addSigner } from "../../core/pipeline/setup.ts";
import type { Role } from "../../schemas/statement.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ role: Role }>(async ({ workspace, args, options: { role } }) => {
  const [name = "", publicKeyFile = ""] = args;
  const result = await addSigner(workspace, { name, publicKeyFile, role });
  const grant = `sign as ${role} with the key ${result.fingerprint}.`;
  return {
    json: result,
    text: () =>
      result.added
        ? `${name} may now ${grant}\nCommit the signers file to share this.`
        : `${name} may already ${grant}`,
  };
});
