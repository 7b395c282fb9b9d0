import { Option, type Command } from "commander";
import { GroundsealError } from "../../core/errors.ts";
import type { ResolutionRequest } from "../../core/resolving/request.ts";
import { examples, repeatable, workspaceAction } from "../action.ts";
import { confirm } from "../terminal.ts";

interface Options {
  keep?: boolean;
  correct?: string;
  alsoAccept?: string;
  drop?: boolean;
  criterion?: string;
  reason?: string;
  source?: string[];
  query?: string;
  file?: string;
  expect?: string;
}

const CHOICES = "--keep, --correct VALUE, --also-accept VALUE or --drop";

export function addResolve(program: Command): void {
  program
    .command("resolve")
    .description("sign a decision on a case: keep its truth, correct it, widen it or drop it")
    .argument("<dataset>")
    .argument("[case]", "its id")
    .option("--keep", "the truth is right as it is")
    .option("--correct <value>", "replace the key")
    .option("--also-accept <value>", "accept this answer too")
    .option("--drop", "remove the case")
    .option("--criterion <id>", "the criterion to change, if the case has several")
    .option("--reason <text>", "why, for the record")
    .option("--source <url|file>", "evidence, which a change needs; repeatable", repeatable)
    .option("--query <sql>", "evidence from the case's tables; its result is kept")
    .addOption(
      new Option(
        "--file <file>",
        "many at once: rows of case, action, value, reason, source",
      ).conflicts(["keep", "correct", "alsoAccept", "drop", "criterion"]),
    )
    .option("--expect <hash>", "refuse unless the dataset or the case's environment has this hash")
    .addHelpText(
      "after",
      examples(
        'resolve triage 17 --keep --reason "The agents missed the signed parent process."',
        'resolve triage 42 --correct C --reason "The advisory names C." --source advisory.pdf',
        "resolve triage --file resolutions.csv",
      ),
    )
    .action(
      workspaceAction<Options>(
        async ({ workspace, args: [dataset = "", id], options, terminal }) => {
          const requests = await requestsOf(id, options);
          const { findSigner } = await import("../../core/records/signer.ts");
          const { resolveCases } = await import("../../core/resolving/resolve.ts");
          const { gradingProgress } = await import("../views/grading.ts");
          const { showProposal, showResolved } = await import("../views/resolving.ts");
          const signer = await findSigner(workspace, options);
          const resolved = await resolveCases(workspace, dataset, requests, {
            signer,
            expect: options.expect,
            onProgress: gradingProgress(terminal),
            review: (proposal) => {
              terminal.say(showProposal(proposal, options));
              return confirm(terminal, `Sign as ${signer.name}?`, options.yes);
            },
          });
          return { json: resolved, text: () => showResolved(resolved) };
        },
      ),
    );
}

async function requestsOf(id: string | undefined, options: Options): Promise<ResolutionRequest[]> {
  const { file, reason, source: sources, query, criterion } = options;
  if (file !== undefined && id === undefined) {
    const { readRequests } = await import("../../core/resolving/read-requests.ts");
    return readRequests(file, { reason, sources, query });
  }
  if (file !== undefined || id === undefined) {
    const hint = `Name a case with ${CHOICES}, or a file of resolutions with --file.`;
    throw new GroundsealError("usage", "Give either a case or --file.", hint);
  }
  return [{ case: id, ...chosenAction(options), criterion, reason: reason ?? "", sources, query }];
}

function chosenAction(options: Options): Pick<ResolutionRequest, "action" | "value"> {
  const offered = [
    ["keep", options.keep],
    ["correct", options.correct],
    ["also-accept", options.alsoAccept],
    ["drop", options.drop],
  ] as const;
  const [chosen, another] = offered.filter(([, given]) => given !== undefined);
  if (!chosen || another) {
    throw new GroundsealError("usage", "A resolution takes one action.", `Give one of ${CHOICES}.`);
  }
  const [action, given] = chosen;
  return { action, value: typeof given === "string" ? given : undefined };
}
