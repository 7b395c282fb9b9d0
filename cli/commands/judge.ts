import { Option, type Command } from "commander";
import { GroundsealError } from "../../core/base/errors.ts";
import type { LabelRequest } from "../../core/grading/judges/testing/label-run.ts";
import type { Label } from "../../schemas/judge-test.ts";
import { commandGroup, examples, positiveInteger, workspaceAction } from "../action.ts";
import { pipelineAction } from "../pipeline-action.ts";
import { confirm } from "../terminal.ts";

const LABELS = ["pass", "fail"] satisfies Label[];

interface TestOptions {
  verdicts?: string;
  starter?: boolean;
  tuning?: boolean;
}

export function addJudge(program: Command): void {
  const judge = commandGroup(program, "judge", "test and certify a judge, and label runs for it");
  addTest(judge);
  addLabel(judge);
  addCertify(judge);
}

function addTest(group: Command): void {
  group
    .command("test")
    .description("compare a judge's verdicts with labelled examples")
    .argument("<judge>")
    .argument("[file]", "the examples: JSON Lines, JSON, YAML, CSV or TSV")
    .option("--starter", "use the model-labelled examples that ship with groundseal")
    .option("--verdicts <file>", "score saved verdicts and call no model; this cannot certify")
    .option("--tuning", "mark the examples as used for tuning, so that they never certify")
    .addHelpText(
      "after",
      examples(
        "judge test strict --starter",
        "judge test strict held-out.jsonl",
        "judge test other examples.jsonl --verdicts verdicts.jsonl",
      ),
    )
    .action(
      pipelineAction<TestOptions>(async ({ workspace, pipeline, args, options }) => {
        const [judge = "", named] = args;
        const { starter = false, verdicts, tuning } = options;
        if (starter === (named !== undefined)) {
          const hint = "Give one of the two.";
          throw new GroundsealError("usage", "A test needs a file of examples or --starter.", hint);
        }
        const { starterFile } = await import("../../core/grading/judges/testing/starter.ts");
        const { testSavedVerdicts } =
          await import("../../core/grading/judges/testing/test-saved.ts");
        const { showJudgeTest } = await import("../views/judge.ts");
        const request = { judge, file: named ?? starterFile(), tuning };
        const test = await (verdicts === undefined
          ? pipeline.testJudge(request)
          : testSavedVerdicts(workspace, { ...request, verdicts }));
        return { json: test, text: () => showJudgeTest(test) };
      }),
    );
}

function addLabel(group: Command): void {
  group
    .command("label")
    .description("turn a saved run into a labelled example")
    .argument("<dataset>")
    .argument("<case>")
    .requiredOption("--variant <name>", "the variant that made the run")
    .option("--round <number>", "the run's round", positiveInteger, 1)
    .requiredOption("--criterion <id>", "a criterion that the judge decides")
    .addOption(
      new Option("--label <label>", "what the judge ought to say")
        .choices(LABELS)
        .makeOptionMandatory(),
    )
    .option("--kind <kind>", "what to group it under in a test (default: the case's type)")
    .addHelpText(
      "after",
      examples("judge label triage lsass-dump --variant mine --criterion grounded --label fail"),
    )
    .action(
      workspaceAction<Omit<LabelRequest, "dataset" | "case">>(
        async ({ workspace, args, options }) => {
          const [dataset = "", caseId = ""] = args;
          const { labelRun } = await import("../../core/grading/judges/testing/label-run.ts");
          const { showLabelled } = await import("../views/judge.ts");
          const labelled = await labelRun(workspace, { ...options, dataset, case: caseId });
          return { json: labelled, text: () => showLabelled(labelled) };
        },
      ),
    );
}

function addCertify(group: Command): void {
  group
    .command("certify")
    .description("sign that a judge passed its tests on fresh examples")
    .argument("<judge>")
    .option(
      "--dataset <name>",
      "use this plan's limits (default: the strictest that uses the judge)",
    )
    .option("--expect <hash>", "refuse to sign any other judge pin")
    .addHelpText("after", examples("judge certify strict"))
    .action(
      workspaceAction<{ dataset?: string; expect?: string }>(
        async ({ workspace, terminal, args: [judge = ""], options }) => {
          const { certifyJudge } =
            await import("../../core/grading/judges/testing/certify-judge.ts");
          const { findSigner } = await import("../../core/base/records/signer.ts");
          const { showCertified, showJudgeReview } = await import("../views/judge.ts");
          const signer = await findSigner(workspace, options);
          const certified = await certifyJudge(workspace, judge, {
            ...options,
            signer,
            confirm: (review) => {
              terminal.say(`${showJudgeReview(review)}\n`);
              return confirm(terminal, `Certify ${judge} as ${signer.name}?`, options.yes);
            },
          });
          return { json: certified, text: () => showCertified(certified) };
        },
      ),
    );
}
