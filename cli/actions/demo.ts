import { mkdtemp, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listDisputes } from "../../core/audit/disputes.ts";
import { GroundsealError, toFailure } from "../../core/base/errors.ts";
import { plural, shellWord } from "../../core/base/values.ts";
import { planPath, writeWorkspaceFile, type Workspace } from "../../core/base/workspace.ts";
import { describeWrongTruths } from "../../core/dataset/wording.ts";
import { withEvidence } from "../../core/environments/evidence.ts";
import { grade } from "../../core/grading/grades.ts";
import { datasetStatus } from "../../core/pipeline/certifying.ts";
import { resolveCases, spotCheck } from "../../core/pipeline/reviewing.ts";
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
import { linkOnDemand, type LinkSource } from "../../temporal/link-source.ts";
import { openPipeline, type Pipeline, type SigningOptions } from "../../temporal/pipeline.ts";
import { action } from "../action.ts";
import { lines } from "../layout.ts";
import { listenerOf } from "../pipeline-action.ts";
import { confirm, type Terminal } from "../terminal.ts";
import { questionOfAll } from "../views/certificates.ts";
import { IN_BRIEF, IN_FULL, type DemoViews } from "../views/demo.ts";
import { questionOf } from "../views/review.ts";
import { showDraw } from "../views/spot-check.ts";

interface Narrator {
  heading: (title: string) => void;
  show: (text: string) => void;
  approve: (shown: string, question: string) => Promise<void>;
}

const WIDTH = 80;
const SAMPLE_SIZE = 20;
const UNREAD = "The demo keeps this truth without reading it.";

/** A real judge's verdicts can raise further disputes. Without any, nothing is waived. */
const LEFT_OPEN = {
  waive: ["disputes"],
  reason: "The demo resolves only its own wrong key.",
} as const;

interface Tour extends Example, Narrator {
  pipeline: Pipeline;
  links: LinkSource;
  views: DemoViews;
}

interface Flags {
  verbose?: boolean;
  /** Its name in the workspace that the command was started in. */
  model?: string;
}

interface DemoOptions extends Flags {
  folder?: string;
  asks: boolean;
}

export default action<Flags>(async ({ args: [folder], options, terminal }) => {
  const { yes, verbose, model } = options;
  const asks = terminal.isInteractive && !yes;
  const demo = await runDemo(terminal, { folder, asks, verbose, model });
  return { json: demo, text: () => showDemo(demo) };
});

function showDemo({ workspace, dataset }: Demo): string {
  return lines(
    "The changed byte has been put back. `demo --verbose` shows every step in full. To look around:",
    ...[`status ${dataset}`, `log ${dataset}`, `report ${dataset}`, "serve"].map(
      (command) => `  groundseal -C ${shellWord(workspace)} ${command}`,
    ),
  );
}

async function runDemo(terminal: Terminal, options: DemoOptions): Promise<Demo> {
  const { folder, asks, verbose, model } = options;
  const judgeModel = model === undefined ? undefined : await configuredModel(model);
  const example = await copyExample(folder ?? (await mkdtemp(join(tmpdir(), "groundseal-demo-"))));
  // In a log, each report of progress would be one more line to read.
  const showsProgress = verbose === true || terminal.isInteractive;
  const listener = listenerOf(
    showsProgress ? terminal : { ...terminal, progress: () => undefined },
  );
  const links = linkOnDemand(example.workspace, listener);
  const pipeline = openPipeline(example.workspace, listener, links);
  const views = verbose ? IN_FULL : IN_BRIEF;
  try {
    if (judgeModel) await addExampleJudge(example.workspace, judgeModel);
    const tour = { ...example, pipeline, links, views, ...narrate(terminal, asks) };
    // Held open, so that no step starts DuckDB again or repeats an earlier step's searches.
    return await withEvidence(example.workspace, () => takeTour(tour));
  } finally {
    await pipeline.close();
    await example.workspace.close();
  }
}

async function takeTour(tour: Tour): Promise<Demo> {
  const { workspace, signer, pipeline, views, heading, show, approve } = tour;
  const signing: SigningOptions = {
    signer,
    confirm: (review) => approve(views.review(review), questionOf(review, signer.name)),
  };

  show(introduce(tour));

  heading("Checkpoint 1: approve the plan, and the variants run");
  await approvePlan(tour, signing);

  heading("The audit looks for keys that several families reject");
  const corrected = await correctWrongKey(tour);

  heading("A spot check bounds the wrong truths that no agent disputes");
  await drawSample(tour);

  heading("Checkpoint 2: certify the environments");
  await pipeline.certifyMany(EXAMPLE, {
    ...LEFT_OPEN,
    signer,
    confirm: (reviews) => approve(views.certificates(reviews), questionOfAll(reviews, signer.name)),
  });

  heading("Checkpoint 3: approve the push");
  const { hash } = await pipeline.approvePush(EXAMPLE, signing);

  heading("Results against the pin");
  const results = await report(workspace, EXAMPLE);
  show(views.report(results));

  heading("One byte changes, and grading is refused");
  const refusal = await gradeWithChangedByte(workspace);
  show(`Refused: ${refusal.message}\n${refusal.hint}`);

  const place = { workspace: workspace.root, dataset: EXAMPLE, hash };
  return { ...place, ...corrected, report: results, refusal };
}

function introduce({ sandbox }: Example): string {
  return lines(
    `${EXAMPLE} has a simulated company's logs, alerts to triage and rules to write. One key is wrong.`,
    "Its variants are scripts, not models. They query the logs as any agent would.",
    "Everything is signed with a throwaway key.",
    sandbox.usable
      ? "Each run is isolated in a sandbox."
      : `They run with no sandbox, since ${sandbox.reason}. The results are marked.`,
  );
}

/** Only this step needs Temporal. It starts while the evidence is checked, and stops after the runs. */
async function approvePlan({ pipeline, links }: Tour, signing: SigningOptions): Promise<void> {
  const starting = links.connect().then((link) => link.tryToWork());
  // A failure is met before the question, and until then must not end the process.
  starting.catch(() => undefined);
  await pipeline.approvePlan(EXAMPLE, {
    ...signing,
    async confirm(review) {
      await starting;
      await signing.confirm?.(review);
    },
  });
  await links.close();
}

async function correctWrongKey(tour: Tour): Promise<Pick<Demo, "disputes" | "flips">> {
  const { workspace, signer, views, show, approve } = tour;
  const list = await listDisputes(workspace, EXAMPLE);
  show(views.disputes(list));
  const { flips } = await resolveCases(workspace, EXAMPLE, [WRONG_KEY], {
    signer,
    review: (preview) => approve(views.correction(preview), `Sign as ${signer.name}?`),
  });
  return { disputes: list.disputes.map((dispute) => dispute.case), flips };
}

async function drawSample({ workspace, signer, show, approve }: Tour): Promise<void> {
  const { cases } = await spotCheck(workspace, EXAMPLE, {
    signer,
    size: SAMPLE_SIZE,
    review: (preview) => approve(showDraw(preview), `Draw as ${signer.name}?`),
  });
  const kept = cases.map((id) => ({ case: id, action: "keep", reason: UNREAD }) as const);
  await resolveCases(workspace, EXAMPLE, kept, { signer });
  const { wrongTruths } = await datasetStatus(workspace, EXAMPLE);
  show(
    lines(
      `A person would now read these ${plural(cases.length, "case")}. The demo keeps them unread, so this only shows the form:`,
      describeWrongTruths(wrongTruths),
    ),
  );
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
    heading: (title) => terminal.say(`── ${title} `.padEnd(WIDTH, "─")),
    async approve(shown, question) {
      terminal.say(shown);
      if (asks) await confirm(terminal, question);
      show(asks ? "Signed." : `${question} The demo answers yes.`);
    },
  };
}
