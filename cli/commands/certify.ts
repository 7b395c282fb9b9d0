import { InvalidArgumentError, type Command } from "commander";
import type { CertificateRequest } from "../../core/pipeline/checkpoints/certificate.ts";
import type { Gate } from "../../schemas/statement.ts";
import { examples } from "../action.ts";
import { signingAction, signingCommand } from "../pipeline-action.ts";

const GATES: readonly Gate[] = ["disputes", "audit", "rounds", "sanity", "classes"];

export function addCertify(program: Command): void {
  signingCommand(program, "certify", "checkpoint 2: sign one audited environment")
    .requiredOption("-e, --environment <name>", "the environment to certify")
    .option("--waive <gates>", `sign over these unmet gates: ${GATES.join(",")}`, parseGates)
    .option("--reason <text>", "why they are waived; the certificate records it")
    .addHelpText(
      "after",
      examples(
        "certify triage --environment windows",
        'certify triage --environment aws --waive audit --reason "Only one family can see this data"',
      ),
    )
    .action(
      signingAction<CertificateRequest>(({ pipeline, dataset, options }, signing) => {
        const { environment, waive, reason } = options;
        return pipeline.certify(dataset, { ...signing, environment, waive, reason });
      }),
    );
}

function parseGates(text: string, earlier: Gate[] = []): Gate[] {
  const named = text.split(",").map((name) => {
    const gate = GATES.find((known) => known === name.trim());
    if (!gate) throw new InvalidArgumentError(`The gates are ${GATES.join(", ")}.`);
    return gate;
  });
  return [...earlier, ...named];
}
