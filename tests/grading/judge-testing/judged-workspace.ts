import { onTestFinished } from "vitest";
import { loadJudge } from "../../../core/grading/judges/load.ts";
import { certifyJudge } from "../../../core/grading/judge-testing/certify-judge.ts";
import { askBatch, testLive } from "../../../core/grading/judge-testing/test-live.ts";
import { startModelServer } from "../../support/model-server.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

export const jsonLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** The stand-in passes exactly the answers that say "convincing". */
export function examplesOf(count: number, label: string, word: string) {
  return Array.from({ length: count }, (_, index) => ({
    id: `${word}-${label}-${index}`,
    criterion: "It is right.",
    input: `Question ${index} to ${label}`,
    output: `A ${word} answer`,
    label,
  }));
}

/** Just enough for the default limits. */
export const SOUND = [...examplesOf(29, "fail", "poor"), ...examplesOf(21, "pass", "convincing")];

export async function judgedWorkspace() {
  const place = await temporaryWorkspace();
  const { workspace, write, signer } = place;
  const server = await startModelServer(({ user }) =>
    JSON.stringify({
      verdict: user.includes("convincing") ? "pass" : "fail",
      reason: "So it seems.",
    }),
  );
  onTestFinished(() => server.close());
  await write(
    "groundseal.yaml",
    `models:\n  local: { provider: openai-compatible, baseUrl: "${server.url}", id: stand-in, family: llama }\n`,
  );
  const setJudge = (prompt: string, name = "strict") =>
    write(`judges/${name}.yaml`, `models: [local]\nprompt: ${prompt}\n`);
  await setJudge("Be strict.");

  return {
    ...place,
    server,
    setJudge,
    load: () => loadJudge(workspace, "strict"),
    /** A live test without Temporal. */
    async test(rows: object[], { judge = "strict", tuning = false } = {}) {
      const file = await write("examples.jsonl", jsonLines(rows));
      return testLive(workspace, { judge, file, tuning }, async (order) => {
        for (const batch of order.batches) await askBatch(workspace, order, batch);
      });
    },
    certify: (options = {}) => certifyJudge(workspace, "strict", { signer, ...options }),
  };
}
