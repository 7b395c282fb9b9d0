import type { CriterionOf } from "../../../schemas/criterion.ts";
import { passUnless, type RunCheck } from "../criteria/run-check.ts";

/** Stands for another harness's scorer that no check can express, by what it said of the run. */
export const logged: RunCheck<CriterionOf<"logged">> = ({ scorer }, { workspace }) => ({
  version: 1,
  async grade({ serial }) {
    const store = await workspace.store();
    const [account] = (await store.transcripts(serial === undefined ? [] : [serial])).values();
    const passed = account?.scored?.[scorer];
    if (typeof passed === "boolean")
      return passUnless([!passed && `Its log fails it on ${scorer}.`]);
    return {
      outcome: "unsettled",
      reason: `Only another harness can decide ${scorer}, and no log gives its result for this run.`,
    };
  },
});
