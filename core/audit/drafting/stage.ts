import { join } from "node:path";
import type { z } from "zod";
import { StoredStage, type DraftStage } from "../../../schemas/drafting.ts";
import { conditionsKey, conditionsOf } from "../../dataset/loading/conditions.ts";
import { allowedProviders } from "../../environments/evidence/access.ts";
import { jsonValues } from "../../base/replies/json.ts";
import { formatRecord } from "../../base/records/signed-file.ts";
import { readTextIfPresent } from "../../base/system/files.ts";
import { contentKey } from "../../base/system/hash.ts";
import { parseJsonAs } from "../../base/system/json.ts";
import { plural, truncate } from "../../base/system/text.ts";
import { STATE_FOLDER, writeWorkspaceFile } from "../../base/workspace/workspace.ts";
import { askDrafter } from "./ask.ts";
import { taskOf } from "../../dataset/loading/briefs.ts";
import { faultIn, Invalid, orStuck, Stuck, type CaseContext } from "./context.ts";
import type { Drafter } from "./drafter.ts";

const LONGEST_FAULT = 600;

export interface Stage<Output, Result> {
  name: DraftStage;
  /** The output, where it follows from the brief. */
  known: Output | undefined;
  /** Otherwise, what the drafter is asked. It holds all that the stage takes from earlier ones. */
  instructions: string;
  schema: z.ZodType<Output>;
  /** Throws `Invalid`, or returns what later stages need. */
  validate(output: Output): Promise<Result>;
}

/** A stage is done when its output validates, whoever wrote it and whatever they say of it. */
export async function runStage<Output, Result>(
  context: CaseContext,
  stage: Stage<Output, Result>,
): Promise<Result> {
  const { name, known } = stage;
  if (known !== undefined) return orStuck(name, () => stage.validate(known));

  const { workspace, dataset, environment, brief } = context;
  const drafter = requireDrafter(context, name);
  const prompt = `Stage: ${name}\n\nScenario: ${brief.content.scenario}\n\n${context.survey}\n\n${stage.instructions}`;
  const evidence = conditionsKey(
    dataset.snapshot,
    conditionsOf(environment, taskOf(brief.content)),
  );
  const path = `${STATE_FOLDER}/drafts/${contentKey("draft", [drafter.key, evidence, prompt])}.json`;
  const accept = (output: unknown): Promise<Result> => stage.validate(parse(stage.schema, output));

  const text = await readTextIfPresent(join(workspace.root, path));
  const stored = text === undefined ? undefined : parseJsonAs(text, StoredStage);
  // Labels may have changed since, so even a stored output has to validate.
  const kept = stored && (await accept(stored.output).then((result) => ({ result }), faultIn));
  if (typeof kept === "object") return kept.result;

  let [feedback, fault] = ["", ""];
  for (let attempt = 1; attempt <= drafter.attempts; attempt++) {
    let reply = "";
    try {
      reply = await askDrafter(context, drafter, prompt + feedback);
      const [output] = jsonValues(reply);
      const result = await accept(output);
      await writeWorkspaceFile(workspace, path, formatRecord({ version: 1, output }));
      return result;
    } catch (error) {
      fault = truncate(faultIn(error), LONGEST_FAULT);
      feedback += `\n\nAttempt ${attempt} was refused: ${fault}\nIt was: ${truncate(reply, LONGEST_FAULT)}`;
    }
  }
  throw new Stuck(name, `Nothing valid in ${plural(drafter.attempts, "attempt")}. ${fault}`);
}

function requireDrafter({ drafter, environment }: CaseContext, stage: DraftStage): Drafter {
  if (!drafter) throw new Stuck(stage, "The brief has no `query`, and the plan no `drafter`.");
  const { provider } = drafter.model;
  if (allowedProviders(environment)?.includes(provider) ?? true) return drafter;
  const reason = `The drafter uses ${provider}, which is not among the \`providers\` of ${environment.name}.`;
  throw new Stuck(stage, reason);
}

function parse<Output>(schema: z.ZodType<Output>, output: unknown): Output {
  if (typeof output !== "object") throw new Invalid("The reply holds no JSON object.");
  const parsed = schema.safeParse(output);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new Invalid(faults.join("; "));
}
