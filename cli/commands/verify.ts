import type { Command } from "commander";
import type { VerifyDatasetOptions } from "../../core/dataset/integrity/verify-dataset.ts";
import { EXIT_STATUS } from "../../schemas/error-codes.ts";
import { examples, workspaceAction } from "../action.ts";
import { lines } from "../layout.ts";
import { withTrustOptions } from "../trust-options.ts";
import { showPin } from "../views/pin.ts";

export function addVerify(program: Command): void {
  withTrustOptions(program.command("verify"))
    .description("check every byte and signature of a pinned dataset")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("--offline", "leave evidence in remote services unchecked")
    .addHelpText(
      "after",
      examples(
        "verify triage",
        "verify triage@v2",
        "verify triage --expect 3f5a… --signers ~/trusted-signers",
      ),
    )
    .action(
      workspaceAction<VerifyDatasetOptions>(
        async ({ workspace, args: [dataset = ""], options }) => {
          const { verifyDataset } = await import("../../core/dataset/integrity/verify-dataset.ts");
          const { fromFailure } = await import("../../core/base/errors.ts");
          const result = await verifyDataset(workspace, dataset, options);
          if (!result.ok && !options.json) throw fromFailure(result.error);
          return {
            json: result,
            exitStatus: result.ok ? 0 : EXIT_STATUS[result.error.code],
            text: () =>
              result.ok
                ? lines(
                    `${result.dataset} is pinned version ${result.version}${result.superseded ? " (superseded)" : ""}, byte for byte.`,
                    showPin(result.hash, result),
                    result.unchecked && showServices(result.unchecked),
                  )
                : "",
          };
        },
      ),
    );
}

function showServices(unchecked: string[]): string {
  return unchecked.length === 0
    ? "The remote evidence still has its fingerprint."
    : `NOT CHECKED: the remote evidence of ${unchecked.join(", ")}. It may have drifted or aged out.`;
}
