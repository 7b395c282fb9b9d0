import { mkdtemp, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listDisputes } from "../../core/audit/disputes.ts";
import { GroundsealError, toFailure } from "../../core/base/errors.ts";
import { shellWord } from "../../core/base/values.ts";
import { planPath, writeWorkspaceFile, type Workspace } from "../../core/base/workspace.ts";
import { grade } from "../../core/grading/grades.ts";
import { resolveCases } from "../../core/pipeline/reviewing.ts";
import {
  addExampleJudge,
  configuredModel,
  copyExample,
  EXAMPLE,
  WRONG_KEY,
  type Example,
} from "../../core/pipeline/setup.ts";
import { report } from "../../core/results/reports.ts";
import type { Demo } from "../../schemas/demo.ts";
import type { Failure } from "../../schemas/error.ts";
import type { Pipeline, SigningOptions } from "../../temporal/pipeline.ts";
import { action } from "../action.ts";
import { lines } from "../layout.ts";
import { openPipelineOn } from "../pipeline-action.ts";
import { confirm, type Terminal } from "../terminal.ts";
import { showDisputes } from "../views/disputes.ts";
import { showFlips } from "../views/flips.ts";
import { showReport } from "../views/report.ts";
import { showPreview } from "../views/resolving.ts";
import { questionOf, showReview } from "../views/review.ts";

interface Narrator {
  heading: (title: string) => void;
  show: (text: string) => void;
  approve: (shown: string, question: string) => Promise<void>;
}

const WIDTH = 80;

/** A real judge's verdicts can raise further disputes. Without any, nothing is waived. */
const LEFT_OPEN = {
  waive: ["disputes"],
  reason: "The demo resolves only its own wrong key.",
} as const;

interface Tour extends Example, Narrator {
  pipeline: Pipeline;
}

interface DemoOptions {
  folder?: string;
  asks: boolean;
  /** Its name in the workspace that the command was started in. */
  model?: string;
}

export default action<{ model?: string }>(async ({ args: [folder], options, terminal }) => {
  const asks = terminal.isInteractive && !options.yes;
  const demo = await runDemo(terminal, { folder, asks, model: options.model });
  return { json: demo, text: () => showDemo(demo) };
});

function showDemo({ workspace, dataset, hash, disputes }: Demo): string {
  return lines(
    `The audit disputed ${disputes.join(", ")}, and its key was corrected.`,
    `${dataset} was pinned with a throwaway key as ${hash}.`,
    "Grading refused a changed byte, which has been put back. To look around:",
    ...["status", "log", "report"].map(
      (command) => `  groundseal -C ${shellWord(workspace)} ${command} ${dataset}`,
    ),
  );
}

async function runDemo(terminal: Terminal, { folder, asks, model }: DemoOptions): Promise<Demo> {
  const judgeModel = model === undefined ? undefined : await configuredModel(model);
  const example = await copyExample(folder ?? (await mkdtemp(join(tmpdir(), "groundseal-demo-"))));
  const pipeline = openPipelineOn(example.workspace, terminal);
  try {
    if (judgeModel) await addExampleJudge(example.workspace, judgeModel);
    return await takeTour({ ...example, pipeline, ...narrate(terminal, asks) });
  } finally {
    await pipeline.close();
    await example.workspace.close();
  }
}

async function takeTour(tour: Tour): Promise<Demo> {
  const { workspace, signer, pipeline, heading, show, approve } = tour;
  const signing: SigningOptions = {
    signer,
    confirm: (review) => approve(showReview(review), questionOf(review, signer.name)),
  };

  show(introduce(tour));

  heading("Checkpoint 1: approve the plan, and the variants run");
  const { environments } = await pipeline.approvePlan(EXAMPLE, signing);

  heading("The audit looks for keys that several families reject");
  const corrected = await correctWrongKey(tour);

  heading("Checkpoint 2: certify each environment");
  for (const { name } of environments) {
    await pipeline.certify(EXAMPLE, { ...signing, ...LEFT_OPEN, environment: name });
  }

  heading("Checkpoint 3: approve the push");
  const { hash } = await pipeline.approvePush(EXAMPLE, signing);

  heading("Results against the pin");
  const results = await report(workspace, EXAMPLE);
  show(showReport(results));

  heading("One byte changes, and grading is refused");
  const refusal = await gradeWithChangedByte(workspace);
  show(`Refused: ${refusal.message}\n${refusal.hint}`);

  const place = { workspace: workspace.root, dataset: EXAMPLE, hash };
  return { ...place, ...corrected, report: results, refusal };
}

function introduce({ sandbox }: Example): string {
  return lines(
    `${EXAMPLE} is a simulated company's logs, alerts to triage and rules to write. One key is wrong on purpose.`,
    "Its variants are scripts, not models. They query the logs as any agent would.",
    sandbox.usable
      ? "Each run is isolated in a sandbox."
      : `They run with no sandbox, since ${sandbox.reason}. The results are marked.`,
  );
}

async function correctWrongKey(tour: Tour): Promise<Pick<Demo, "disputes" | "flips">> {
  const { workspace, signer, show, approve } = tour;
  const list = await listDisputes(workspace, EXAMPLE);
  show(showDisputes(list, {}));
  const { flips } = await resolveCases(workspace, EXAMPLE, [WRONG_KEY], {
    signer,
    review: (preview) => approve(showPreview(preview), `Sign as ${signer.name}?`),
  });
  show(showFlips(flips) ?? "No result flipped.");
  return { disputes: list.disputes.map((dispute) => dispute.case), flips };
}

async function gradeWithChangedByte(workspace: Workspace): Promise<Failure> {
  const path = planPath(EXAMPLE);
  const original = await readFile(join(workspace.root, path), "utf8");
  await writeWorkspaceFile(workspace, path, original.replace(/\n$/, " "));
  try {
    await grade(workspace, EXAMPLE);
  } catch (error) {
    if (error instanceof GroundsealError && error.code === "changed") return toFailure(error);
    throw error;
  } finally {
    await writeWorkspaceFile(workspace, path, original);
  }
  throw new Error(`Grading accepted a changed ${path}.`);
}

function narrate(terminal: Terminal, asks: boolean): Narrator {
  const show = (text: string): void => terminal.say(`${text}\n`);
  return {
    show,
    heading: (title) => show(`── ${title} `.padEnd(WIDTH, "─")),
    async approve(shown, question) {
      show(shown);
      if (asks) await confirm(terminal, question);
      show(asks ? "Signed." : "The demo approves this itself, with a throwaway key.");
    },
  };
}
