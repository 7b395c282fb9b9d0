import { sha256 } from "../../core/base/system/hash.ts";
import type { Workspace } from "../../core/base/workspace.ts";
import { caseNamed } from "../../core/dataset/cases.ts";
import { openDataset } from "../../core/grading/datasets.ts";
import { attemptedRun } from "../../core/running/runs.ts";

const ENDINGS = {
  refusal: { outcome: "agent-failure", cause: "refusal", reason: "Against policy." },
  filter: { outcome: "agent-failure", cause: "refusal", reason: "Filtered." },
  timeout: { outcome: "agent-failure", cause: "timeout", reason: "Out of time." },
  fault: { outcome: "harness-fault", cause: "outage", reason: "The provider was down." },
} as const;

export const EARLY_ENDINGS = Object.keys(ENDINGS);

/** By variant, then by case: each round's reply, or the name of an early ending. */
export type Replies = Record<string, Record<string, string[]>>;

/** Stores runs as the harness would have. Another `state` stands for an edit to the variants. */
export async function storeRuns(workspace: Workspace, name: string, replies: Replies, state = 1) {
  const dataset = await openDataset(workspace, name);
  const store = await workspace.store();
  await store.addRuns(name, async (writer) => {
    for (const [variant, byCase] of Object.entries(replies)) {
      const hash = sha256(`${variant} ${state}`);
      await writer.putVariant({ hash, name: variant, family: variant, kind: "model" });
      for (const [caseId, rounds] of Object.entries(byCase)) {
        const { taskHash } = caseNamed(dataset, caseId);
        for (const [at, reply] of rounds.entries()) {
          const { outcome = "answered", ...why } = ENDINGS[reply as keyof typeof ENDINGS] ?? {};
          const slot = { id: "claim", caseId, taskHash, variantHash: hash, round: at + 1 };
          const account = { version: 1 as const, claim: slot.id, steps: [], ...why };
          const output = outcome === "answered" ? reply : "";
          await writer.addRun(attemptedRun(slot, { outcome, output }, account), account);
        }
      }
    }
  });
}
