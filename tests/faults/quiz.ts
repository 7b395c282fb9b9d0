// The dataset that every schedule takes from plan to pin, and what its models say.
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { timed } from "../../bench/measure.ts";
import { emptyWorkspace, writeJsonLines } from "../../bench/workspace.ts";
import { useStandIn } from "../running/runs/stand-in.ts";
import type { SeenRequest } from "../support/model-server.ts";

/** Each is named after the stage that waits for it. */
export const STEPS = ["plan", "certify", "push"] as const;
export type Step = (typeof STEPS)[number];

/** Each step's command, and the stage at which it is done. */
export const COMMANDS: Record<Step, { args: string[]; reaches: string }> = {
  plan: { args: ["approve", "plan", "quiz"], reaches: "certify" },
  certify: { args: ["certify", "quiz", "--environment", "default"], reaches: "push" },
  push: { args: ["approve", "push", "quiz"], reaches: "pinned" },
};

const VARIANTS = ["ann", "bob"];
const CASES = [1, 2, 3, 4, 5, 6];
export const RUNS = VARIANTS.length * CASES.length;
/** No two answers are alike, so each needs a verdict of its own. */
export const VERDICTS = RUNS;
/** Ann knows every answer, and Bob those to the even questions. */
export const PASSES = { ann: 6, bob: 3 };

/** Fills a folder with a key, git's settings and a workspace whose plan awaits approval. */
export async function prepareQuiz(folder: string): Promise<void> {
  const { root, groundseal } = await emptyWorkspace(folder);
  await configure(root, "http://stand-in.invalid/v1", "own");
  await mkdir(join(root, "judges"), { recursive: true });
  await writeFile(join(root, "judges/strict.yaml"), "models: [local]\n");
  const cases = CASES.map((id) => ({ id, input: `Question ${id}`, expected: `Fact ${id}` }));
  const file = await writeJsonLines(join(folder, "cases.jsonl"), cases);
  timed(groundseal("import", "cases", file, "--dataset", "quiz", "--check", "judge"));
  await appendFile(join(root, "datasets/quiz/plan.yaml"), "council: none\n");
}

/** Patience is short, so that a provider that stays down ends a command soon. */
export function configure(
  root: string,
  providerUrl: string,
  workers: "own" | "standing",
): Promise<void> {
  const settings = { concurrency: 3, outageSeconds: 2, workers };
  return useStandIn(root, providerUrl, VARIANTS, settings, { timeoutSeconds: 4 });
}

export function callerOf({ system }: SeenRequest): "agent" | "judge" {
  return system.includes("meets one criterion") ? "judge" : "agent";
}

export function calmReply(request: SeenRequest): string {
  if (callerOf(request) === "judge") {
    const verdict = request.user.includes(" knows ") ? "pass" : "fail";
    return JSON.stringify({ reason: `It is a ${verdict}.`, quotes: [], verdict });
  }
  const variant = /You are (\w+)/.exec(request.system)?.[1];
  const id = Number(/Question (\d+)/.exec(request.user)?.[1]);
  return `${variant} ${variant === "ann" || id % 2 === 0 ? "knows" : "guesses"} ${id}`;
}
