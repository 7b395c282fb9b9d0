import { findSigner } from "../../core/base/records.ts";
import { plural } from "../../core/base/values.ts";
import { checkExpected } from "../../core/dataset/integrity.ts";
import {
  proposeRevocation,
  revokeSigner,
  type RevocationProposal,
} from "../../core/pipeline/setup.ts";
import { firstFew, lines } from "../layout.ts";
import { confirm } from "../terminal.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ reason: string; fingerprint?: string; expect?: string }>(
  async ({ workspace, args: [name = ""], options, terminal }) => {
    const signer = await findSigner(workspace, options);
    const proposal = await proposeRevocation(workspace, { ...options, name });
    checkExpected("signers", options.expect, [proposal.signersHash], "signers");
    terminal.say(showRevocation(proposal));
    await confirm(terminal, `Sign this as ${signer.name}?`, options.yes);
    const result = await revokeSigner(workspace, signer, proposal);
    return {
      json: result,
      text: () =>
        lines(
          `Revoked ${plural(result.keys, "key")} of ${name}, which voids ${plural(result.voided.length, "record")}.`,
          `Commit the signers file together with ${result.record} and its signature, and push.`,
          result.voided.length > 0 &&
            "`groundseal status DATASET` says what has to be signed again.",
        ),
    };
  },
);

function showRevocation(proposal: RevocationProposal): string {
  const { name, fingerprints, signersHash, voided, kept } = proposal;
  return lines(
    `Revoke ${name}`,
    ...fingerprints.map((fingerprint) => `  key      ${fingerprint}`),
    `  signers  ${signersHash}`,
    voided.length === 0
      ? "Nothing here was signed with these keys, and nothing that they sign will count."
      : `This cannot be undone. It voids ${plural(voided.length, "record")}:`,
    ...firstFew(
      voided.map((path) => `  ${path}`),
      200,
    ),
    ...kept.map((revocation) => `${revocation.name}, which these keys signed, stands.`),
    voided.some((path) => path.includes("/_retirements/")) &&
      "A void retirement keeps nothing valid: add its leaver's key, and retire it again.",
  );
}
