import { ModuleResult } from "../../../schemas/criteria/module.ts";
import type { CriterionOf } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import { truncate } from "../../base/values.ts";
import { moduleHost, type ModuleHost } from "../modules/host.ts";
import { shortForm } from "../reading/normal-form.ts";
import { brokenCriterion, type Pending, type RunCheck } from "../criteria/run-check.ts";

const LONGEST_REASON = 2000;

/** A module's own failure may be the machine's, so it is pending rather than stored. */
export const userModule: RunCheck<CriterionOf<"module">> = (criterion, setting) => {
  const { id, file, options, seconds } = criterion;
  const { dataset, environment, placed, resources, runsModules } = setting;
  const path = `${environment.name}/${file}`;
  const hash = dataset.snapshot.files.get(path);
  const pending = (cause: string): Pending => ({
    outcome: "pending",
    reason: truncate(`${file} ${cause}`, LONGEST_REASON),
  });
  return {
    version: 1,
    inputs: hash,
    async grade({ output, steps }) {
      if (!runsModules) return pending("has not graded this run yet.");
      const host = resources.use<ModuleHost>(`module ${path}`, {
        open: () => moduleHost(() => dataset.snapshot.read(path)),
        close: (opened) => opened.close(),
      });
      const reply = await host.call({ output, steps, task: placed.content.task, options }, seconds);
      if ("unloadable" in reply)
        throw brokenCriterion(setting, id, `${file} does not load: ${reply.unloadable}`);
      if ("failure" in reply) return pending(`failed: ${reply.failure}`);
      const { data } = ModuleResult.safeParse(reply.result);
      if (data !== undefined) return gradeOf(data);
      const returned = reply.result === undefined ? "nothing" : JSON.stringify(reply.result);
      return pending(`must return true, false or an outcome, but returned ${returned}.`);
    },
  };
};

function gradeOf(result: ModuleResult): Grade {
  if (typeof result === "boolean") return { outcome: result ? "pass" : "fail" };
  const { answer, reason } = result;
  return {
    ...result,
    ...(answer !== undefined && { answer: shortForm(answer) }),
    ...(reason !== undefined && { reason: truncate(reason, LONGEST_REASON) }),
  };
}
