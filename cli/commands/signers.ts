import { Option, type Command } from "commander";
import type { Role } from "../../schemas/statement.ts";
import { examples, lazily } from "../definition.ts";

const ROLES = ["maintainer", "auditor"] satisfies Role[];

export function addSigners(program: Command): void {
  const signers = program
    .command("signers")
    .description("add, list, retire and revoke the people who may sign");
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
    .action(lazily(() => import("../actions/signers-add.ts")));
}

function addList(signers: Command): void {
  signers
    .command("list")
    .description("show who may sign, and who was retired or revoked")
    .addHelpText("after", examples("signers list"))
    .action(lazily(() => import("../actions/signers-list.ts")));
}

function addRetire(signers: Command): void {
  signers
    .command("retire")
    .description("stop a person's keys from signing, and keep what they signed valid")
    .argument("<email>")
    .option("--fingerprint <fingerprint>", "retire only this key, as `signers list` shows it")
    .option("--expect <hash>", "refuse unless the signers file has this hash")
    .addHelpText("after", examples("signers retire auditor@example.com"))
    .action(lazily(() => import("../actions/signers-retire.ts")));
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
    .action(lazily(() => import("../actions/signers-revoke.ts")));
}
