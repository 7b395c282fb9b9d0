import { Option, type Command } from "commander";
import { GroundsealError } from "../../core/base/errors.ts";
import type { ResolutionRequest } from "../../core/pipeline/resolving/request.ts";
import type { Tag } from "../../schemas/statement.ts";
import { examples, repeatable, workspaceAction } from "../action.ts";
import { confirm } from "../terminal.ts";

interface Options {
  keep?: boolean;
  correct?: string;
  alsoAccept?: string;
  revise?: string;
  acceptEdit?: boolean;
  drop?: boolean;
  addClass?: string;
  description?: string;
  label?: string[];
  attack?: string;
  tag?: Tag;
  preview?: boolean;
  criterion?: string;
  reason?: string;
  source?: string[];
  query?: string;
  file?: string;
  expect?: string;
}

const CHOICES =
  "--keep, --correct, --also-accept, --revise, --accept-edit, --drop, --add-class, --label or --tag";
const TAGS: Tag[] = ["agent", "task", "truth", "judge", "environment"];

export function addResolve(program: Command): void {
  program
    .command("resolve")
    .description(
      "sign a decision on a case: keep, change or drop its truth, label events, or tag it",
    )
    .argument("<dataset>")
    .argument("[case]", "its id")
    .option("--keep", "the truth is right as it is")
    .option("--correct <value>", "replace the key")
    .option("--also-accept <value>", "accept this answer too")
    .option("--revise <criterion>", "replace a whole criterion: YAML, JSON, or a file of either")
    .option("--accept-edit", "make the change that the council agreed on")
    .option("--drop", "remove the case")
    .option("--add-class <name>", "add the mistake that it shows to the plan's defect classes")
    .option("--description <text>", "with --add-class: what the mistake is")
    .option("--label <event=label>", "malicious, benign or ambiguous; repeatable", repeatable)
    .option("--attack <name>", "the attack that those malicious events belong to")
    .addOption(new Option("--tag <cause>", "why it fails; alone or with any action").choices(TAGS))
    .option("--criterion <id>", "the criterion to change, if the case has several")
    .option("--reason <text>", "why, for the record")
    .option("--source <url|file>", "evidence, which a change needs; repeatable", repeatable)
    .option("--query <sql>", "evidence from the case's tables; its result is kept")
    .addOption(
      new Option(
        "--file <file>",
        "many at once: rows of case, action, value, reason, source",
      ).conflicts([
        "keep",
        "correct",
        "alsoAccept",
        "revise",
        "acceptEdit",
        "drop",
        "addClass",
        "description",
        "label",
        "attack",
        "criterion",
      ]),
    )
    .option("--expect <hash>", "refuse unless the dataset or the case's environment has this hash")
    .option("--preview", "show what would change and flip, and stop; needs no key")
    .addHelpText(
      "after",
      examples(
        'resolve triage 17 --keep --reason "The agents missed the signed parent process."',
        'resolve triage 42 --correct C --reason "The advisory names C." --source advisory.pdf',
        'resolve triage 42 --accept-edit --tag truth --reason "The query shows it." --preview',
        'resolve hunt lsass --label 534121=benign --reason "The backup agent."',
        "resolve triage --file resolutions.csv",
      ),
    )
    .action(
      workspaceAction<Options>(
        async ({ workspace, args: [dataset = "", id], options, terminal }) => {
          const requests = await requestsOf(id, options);
          const { showPreview, showResolved } = await import("../views/resolving.ts");
          if (options.preview) {
            const { previewResolutions } = await import("../../core/pipeline/resolving/preview.ts");
            const preview = await previewResolutions(workspace, dataset, requests, options);
            const closing = "Nothing was signed or written.";
            return { json: preview, text: () => `${showPreview(preview)}\n\n${closing}` };
          }
          const { findSigner } = await import("../../core/base/records/signer.ts");
          const { resolveCases } = await import("../../core/pipeline/resolving/resolve.ts");
          const { gradingProgress } = await import("../views/grading.ts");
          const signer = await findSigner(workspace, options);
          const resolved = await resolveCases(workspace, dataset, requests, {
            signer,
            expect: options.expect,
            onProgress: gradingProgress(terminal),
            review: (preview) => {
              terminal.say(showPreview(preview, options));
              return confirm(terminal, `Sign as ${signer.name}?`, options.yes);
            },
          });
          return { json: resolved, text: () => showResolved(resolved) };
        },
      ),
    );
}

async function requestsOf(id: string | undefined, options: Options): Promise<ResolutionRequest[]> {
  const { file, reason, source: sources, query, tag } = options;
  if (file !== undefined && id === undefined) {
    const { readRequests } = await import("../../core/pipeline/resolving/read-requests.ts");
    return readRequests(file, { reason, sources, query, tag });
  }
  if (file !== undefined || id === undefined) {
    const hint = `Name a case with ${CHOICES}, or a file of resolutions with --file.`;
    throw new GroundsealError("usage", "Give either a case or --file.", hint);
  }
  const { criterion, description, attack } = options;
  const shared = {
    case: id,
    reason: reason ?? "",
    sources,
    query,
    tag,
    criterion,
    description,
    attack,
  };
  return chosenActions(options).map((action) => ({ ...shared, ...action }));
}

type Chosen = Pick<ResolutionRequest, "action" | "value" | "event">;

function chosenActions(options: Options): Chosen[] {
  const offered = [
    ["keep", options.keep],
    ["correct", options.correct],
    ["also-accept", options.alsoAccept],
    ["revise", options.revise],
    ["accept-edit", options.acceptEdit],
    ["drop", options.drop],
    ["add-class", options.addClass],
    ["label", options.label],
  ] as const;
  const [chosen, another] = offered.filter(([, given]) => given !== undefined);
  if (!chosen && options.tag) return [{ action: "tag" }];
  if (!chosen || another) {
    throw new GroundsealError("usage", "A resolution takes one action.", `Give one of ${CHOICES}.`);
  }
  const [action, given] = chosen;
  if (Array.isArray(given)) return given.map(labelOf);
  return [{ action, value: typeof given === "string" ? given : undefined }];
}

/** An id may hold `=`, and a label does not. */
function labelOf(pair: string): Chosen {
  const [, event = pair, value] = /^(.*)=([^=]*)$/s.exec(pair) ?? [];
  return { action: "label", event, value };
}
