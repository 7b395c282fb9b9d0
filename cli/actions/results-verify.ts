import { verifyResults } from "../../core/results/transfer.ts";
import { EXIT_STATUS } from "../../schemas/error-codes.ts";
import type { ResultsVerification } from "../../schemas/results-statement.ts";
import { lines, paragraphs } from "../layout.ts";
import { gradingProgress } from "../views/grading.ts";
import { showClaims } from "../views/results-claims.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ signers?: string }>(
  async ({ workspace, args: [file = ""], options, terminal }) => {
    const onProgress = gradingProgress(terminal);
    const result = await verifyResults(workspace, file, { ...options, onProgress });
    return {
      json: result,
      exitStatus: result.ok ? 0 : EXIT_STATUS.changed,
      text: () => showVerification(result),
    };
  },
);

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
    differences.some(({ field }) => field === "checks")
      ? "These checks were mended after it was signed. Verify it with the groundseal that signed it, or have the results signed again."
      : `In a fresh clone, import the signer's runs with \`groundseal import runs FILE --dataset ${claims.dataset}\`.`,
  );
}
