import type { Command } from "commander";
import { plural, shellWord } from "../../core/base/system/text.ts";
import { EXIT_STATUS } from "../../schemas/error-codes.ts";
import type { ResultsClaims, ResultsVerification } from "../../schemas/results-statement.ts";
import { commandGroup, examples, workspaceAction } from "../action.ts";
import { indent, lines, paragraphs, percent, table } from "../layout.ts";
import { confirm } from "../terminal.ts";

export function addResults(program: Command): void {
  const results = commandGroup(program, "results", "sign scores, or recompute signed ones");
  addSign(results);
  addVerify(results);
}

function addSign(results: Command): void {
  results
    .command("sign")
    .description("sign a statement that ties the scores to the pin, the judge and the runs")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("-o, --output <file>", "where to write it (default: in results/)")
    .option("--expect <hash>", "refuse unless the results, or the dataset, have this hash")
    .addHelpText("after", examples("results sign triage --output triage-results.json"))
    .action(
      workspaceAction<{ output?: string; expect?: string }>(
        async ({ workspace, args: [reference = ""], options, terminal }) => {
          const { proposeResults, signResults } =
            await import("../../core/results/exporting/statement/sign-results.ts");
          const { findSigner } = await import("../../core/base/records/signer.ts");
          const { gradingProgress } = await import("../views/grading.ts");
          const signer = await findSigner(workspace, options);
          const onProgress = gradingProgress(terminal);
          const proposal = await proposeResults(workspace, reference, { ...options, onProgress });
          terminal.say(paragraphs(showClaims(proposal.claims), `Results hash: ${proposal.hash}`));
          await confirm(terminal, `Sign this as ${signer.name}?`, options.yes);
          const result = await signResults(workspace, signer, proposal, options.output);
          return {
            json: result,
            text: () =>
              lines(
                `Signed ${result.file}. Its signature is beside it, ending in .sig.`,
                `Hand both over with the file of \`groundseal export runs ${result.dataset}\`.`,
                `Then \`groundseal results verify ${shellWord(result.file)}\` recomputes the scores.`,
              ),
          };
        },
      ),
    );
}

function addVerify(results: Command): void {
  results
    .command("verify")
    .description("check a statement's signature, and recompute its scores from the stored runs")
    .argument("<file>", "the statement, with its .sig file beside it")
    .option("--signers <file>", "trust this allowed-signers file, not the workspace's")
    .addHelpText(
      "after",
      examples("results verify triage-results.json --signers ~/trusted-signers"),
    )
    .action(
      workspaceAction<{ signers?: string }>(
        async ({ workspace, args: [file = ""], options, terminal }) => {
          const { verifyResults } =
            await import("../../core/results/exporting/statement/verify-results.ts");
          const { gradingProgress } = await import("../views/grading.ts");
          const onProgress = gradingProgress(terminal);
          const result = await verifyResults(workspace, file, { ...options, onProgress });
          return {
            json: result,
            exitStatus: result.ok ? 0 : EXIT_STATUS.changed,
            text: () => showVerification(result),
          };
        },
      ),
    );
}

function showClaims({
  dataset,
  version,
  datasetHash,
  judge,
  cases,
  rounds,
  variants,
}: ResultsClaims): string {
  const rows = variants.map(({ name, isolation, passRate, runs, missing, runsDigest }) => [
    `${name}${isolation === "none" ? " (no sandbox)" : ""}`,
    passRate === null ? "-" : percent(passRate),
    runs,
    missing,
    runsDigest.slice(0, 12),
  ]);
  return paragraphs(
    lines(
      `Results of ${dataset}, version ${version}: ${plural(cases, "case")}, ${plural(rounds, "round")}`,
      `  dataset  ${datasetHash}`,
      judge !== null && `  judge    ${judge.pin} (${judge.name})`,
    ),
    indent(table([["variant", "pass rate", "runs", "missing", "digest"], ...rows], [1])),
  );
}

function showVerification({
  ok,
  signer,
  signedAt,
  claims,
  differences,
}: ResultsVerification): string {
  if (ok) {
    return paragraphs(
      showClaims(claims),
      `Signed by ${signer} at ${signedAt}. The runs here give the same scores.`,
    );
  }
  return lines(
    `Refused: ${signer} signed this statement, but the runs here do not give its results.`,
    ...differences.map(
      ({ variant, message }) => `  ${variant === undefined ? "" : `${variant}: `}${message}`,
    ),
    `In a fresh clone, import the signer's runs with \`groundseal import runs FILE --dataset ${claims.dataset}\`.`,
  );
}
