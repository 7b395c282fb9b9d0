import { Option, type Command } from "commander";
import type { RetirementProposal } from "../../core/pipeline/signers/retire.ts";
import type { RevocationProposal } from "../../core/pipeline/signers/revoke.ts";
import { plural } from "../../core/base/system/text.ts";
import type { SignerList } from "../../schemas/signers.ts";
import type { Role } from "../../schemas/statement.ts";
import { commandGroup, examples, workspaceAction } from "../action.ts";
import { firstFew, lines, table } from "../layout.ts";
import { confirm } from "../terminal.ts";

const ROLES = ["maintainer", "auditor"] satisfies Role[];

export function addSigners(program: Command): void {
  const signers = commandGroup(
    program,
    "signers",
    "add, list, retire and revoke the people who may sign",
  );
  addAdd(signers);
  addList(signers);
  addRetire(signers);
  addRevoke(signers);
}

function addAdd(signers: Command): void {
  signers
    .command("add")
    .description("let a person sign in a role")
    .argument("<email>", "their git user.email")
    .argument("<key>", "their SSH public key file")
    .addOption(
      new Option("--role <role>", "maintainers sign checkpoints; both sign resolutions")
        .choices(ROLES)
        .makeOptionMandatory(),
    )
    .addHelpText("after", examples("signers add auditor@example.com auditor.pub --role auditor"))
    .action(
      workspaceAction<{ role: Role }>(async ({ workspace, args, options: { role } }) => {
        const [name = "", publicKeyFile = ""] = args;
        const { addSigner } = await import("../../core/pipeline/signers/add.ts");
        const result = await addSigner(workspace, { name, publicKeyFile, role });
        const grant = `sign as ${role} with the key ${result.fingerprint}.`;
        return {
          json: result,
          text: () =>
            result.added
              ? `${name} may now ${grant}\nCommit the signers file to share this.`
              : `${name} may already ${grant}`,
        };
      }),
    );
}

function addList(signers: Command): void {
  signers
    .command("list")
    .description("show who may sign, and who was retired or revoked")
    .addHelpText("after", examples("signers list"))
    .action(
      workspaceAction(async ({ workspace }) => {
        const { listSigners } = await import("../../core/pipeline/signers/list.ts");
        const list = await listSigners(workspace);
        return { json: list, text: () => showSigners(list) };
      }),
    );
}

function addRetire(signers: Command): void {
  signers
    .command("retire")
    .description("stop a person's keys from signing, and keep what they signed valid")
    .argument("<email>")
    .option("--fingerprint <fingerprint>", "retire only this key, as `signers list` shows it")
    .option("--expect <hash>", "refuse unless the signers file has this hash")
    .addHelpText("after", examples("signers retire auditor@example.com"))
    .action(
      workspaceAction<{ fingerprint?: string; expect?: string }>(
        async ({ workspace, args: [name = ""], options, terminal }) => {
          const { checkExpected } = await import("../../core/dataset/integrity/verify.ts");
          const { findSigner } = await import("../../core/base/records/signer.ts");
          const { proposeRetirement, retireSigner } =
            await import("../../core/pipeline/signers/retire.ts");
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
      ),
    );
}

function addRevoke(signers: Command): void {
  signers
    .command("revoke")
    .description("void all that a person's keys ever signed, as after a theft")
    .argument("<email>")
    .requiredOption("--reason <text>", "why, for the record")
    .option("--fingerprint <fingerprint>", "revoke only this key, as `signers list` shows it")
    .option("--expect <hash>", "refuse unless the signers file has this hash")
    .addHelpText("after", examples('signers revoke auditor@example.com --reason "Laptop stolen."'))
    .action(
      workspaceAction<{ reason: string; fingerprint?: string; expect?: string }>(
        async ({ workspace, args: [name = ""], options, terminal }) => {
          const { checkExpected } = await import("../../core/dataset/integrity/verify.ts");
          const { findSigner } = await import("../../core/base/records/signer.ts");
          const { proposeRevocation, revokeSigner } =
            await import("../../core/pipeline/signers/revoke.ts");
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
      ),
    );
}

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
