import { findSigner } from "../../core/base/records.ts";
import { plural } from "../../core/base/values.ts";
import { checkExpected } from "../../core/dataset/integrity.ts";
import {
  proposeRetirement,
  retireSigner,
  type RetirementProposal,
} from "../../core/pipeline/setup.ts";
import { firstFew, lines } from "../layout.ts";
import { confirm } from "../terminal.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ fingerprint?: string; expect?: string }>(
  async ({ workspace, args: [name = ""], options, terminal }) => {
    const signer = await findSigner(workspace, options);
    const proposal = await proposeRetirement(workspace, name, options.fingerprint);
    checkExpected("signers", options.expect, [proposal.signersHash], "signers");
    terminal.say(showRetirement(proposal));
    await confirm(terminal, `Sign this as ${signer.name}?`, options.yes);
    const result = await retireSigner(workspace, signer, proposal);
    return {
      json: result,
      text: () =>
        lines(
          `Retired ${plural(result.keys, "key")} of ${name}.`,
          `Commit the signers file together with ${result.record} and its signature.`,
        ),
    };
  },
);

function showRetirement({
  name,
  fingerprints,
  signersHash,
  statements,
}: RetirementProposal): string {
  return lines(
    `Retire ${name}`,
    ...fingerprints.map((fingerprint) => `  key      ${fingerprint}`),
    `  signers  ${signersHash}`,
    statements.length === 0
      ? "Nothing here was signed with these keys, and nothing that they sign will count."
      : `Of all that these keys sign, only ${plural(statements.length, "statement")} will count:`,
    ...firstFew(
      statements.map((statement) => `  ${statement.name}`),
      200,
    ),
  );
}
