import { dollars, plural } from "../../core/base/values.ts";
import { whyUnpinned } from "../../core/dataset/wording.ts";
import { describeSpend, elsewhereCautions } from "../../core/running/runs.ts";
import { SETTINGS_FILE } from "../../core/base/workspace.ts";
import type { Variant } from "../../schemas/run.ts";
import type { RunsMade } from "../../schemas/running.ts";
import type { Spend } from "../../schemas/standing.ts";
import { lines } from "../layout.ts";

export function showRunsMade(made: RunsMade): string {
  const { dataset, provisional, started, reused, faults, missing, cost, spend } = made;
  return lines(
    provisional && `${dataset}, PROVISIONAL: ${whyUnpinned(made.departure)}`,
    `Made ${plural(started, "run")} and reused ${reused.toLocaleString("en-US")}, for ${describeSpend(cost)}.`,
    faults > 0 && `${plural(faults, "harness fault")} on the way counted for nobody.`,
    showUnsandboxed(made.variants),
    ...elsewhereCautions(made.elsewhere),
    showUnpriced(spend),
    made.paused
      ? `${showPause(plural(missing, "run"), spend)} Raise \`budget.usd\` in ${SETTINGS_FILE}, then repeat the command.`
      : `See the results with \`groundseal report ${dataset}${provisional ? " --provisional" : ""}\`.`,
  );
}

export function showPause(missing: string, { usd, budgetUsd }: Spend): string {
  return `Paused with ${missing} to go: ${dollars(usd)} is spent, and the budget is ${dollars(budgetUsd ?? 0)}.`;
}

export function showUnpriced({ budgetUsd, unpricedCalls }: Spend): string | false {
  const calls = plural(unpricedCalls, "model call");
  return budgetUsd !== null && unpricedCalls > 0 && `The budget misses ${calls} of unknown price.`;
}

export function showUnsandboxed(
  variants: readonly Pick<Variant, "name" | "isolation">[],
): string | false {
  const names = variants.filter(({ isolation }) => isolation === "none").map(({ name }) => name);
  return (
    names.length > 0 &&
    `NO SANDBOX for ${names.join(", ")}: nothing keeps such a variant from reading the truth.`
  );
}
