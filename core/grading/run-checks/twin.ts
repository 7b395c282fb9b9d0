import { hasKey, type CriterionOf, type KeyedCriterion } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import { casesById, type PlacedCase } from "../../dataset/cases.ts";
import { checkVersion, gradeReply } from "../checks/index.ts";
import { criterionKey } from "../criteria/criterion-key.ts";
import {
  passUnless,
  type AnsweredRun,
  type RunCheck,
  type Setting,
} from "../criteria/run-check.ts";

interface Conclusion {
  placed: PlacedCase;
  criterion: KeyedCriterion;
}

/** A filled slot never changes, so the original's task and key name all that its run adds. */
export const twin: RunCheck<CriterionOf<"twin">> = ({ conclusion: id }, setting) => {
  const own = conclusionOf(setting.placed, id);
  const original = conclusionOf(originalOf(setting), id);
  const { caseId, taskHash } = original.placed;
  const keys = [own, original].map(({ criterion }) =>
    criterionKey(criterion, checkVersion(criterion)),
  );
  return {
    version: 1,
    inputs: { caseId, taskHash, keys },
    async grade(run) {
      const here = read(own, run.output);
      if (here.outcome !== "pass") return passUnless([`Its conclusion, ${shown(here)}, is wrong.`]);
      const output = await outputOn(original.placed, run, setting);
      if (output === undefined) {
        const reason = `It waits for this variant's run on ${caseId} in round ${run.round}.`;
        return { outcome: "pending", reason };
      }
      const there = read(original, output);
      return passUnless([
        (here.answer !== there.answer || there.outcome !== "pass") &&
          `It concluded ${shown(here)} here, but ${shown(there)} on ${caseId}.`,
      ]);
    },
  };
};

function originalOf({ environment, placed, resources }: Setting): PlacedCase | undefined {
  const cases = resources.use(`cases of ${environment.name}`, {
    open: () => casesById(environment),
  });
  return cases.get(placed.content.twinOf ?? "");
}

function conclusionOf(placed: PlacedCase | undefined, id: string): Conclusion {
  const criterion = placed?.content.truth.criteria.filter(hasKey).find((one) => one.id === id);
  if (!placed || !criterion) throw new Error("A twin was graded without being validated.");
  return { placed, criterion };
}

function read({ placed, criterion }: Conclusion, output: string): Grade {
  return gradeReply(criterion, output, placed.content.task);
}

function shown({ answer }: Grade): string {
  return answer === undefined ? "nothing" : JSON.stringify(answer);
}

/** Empty if the agent failed there, and nothing while the slot is open. */
async function outputOn(
  original: PlacedCase,
  { variantHash, round }: AnsweredRun,
  { workspace, dataset }: Setting,
): Promise<string | undefined> {
  const store = await workspace.store();
  const run = (await store.runsOf(dataset.name, [original], [variantHash])).find(
    (other) => other.counted && other.round === round,
  );
  if (!run) return undefined;
  return run.outcome === "answered" ? (await store.outputs([run.serial])).get(run.serial) : "";
}
