import { borrowEvidence, type Evidence } from "../../environments/evidence.ts";
import type { Setting } from "./run-check.ts";

/** The engines that all checks of one grading share. They close with its resources. */
export function sharedEvidence({
  workspace,
  resources,
}: Pick<Setting, "workspace" | "resources">): Evidence {
  return resources.use("evidence", {
    open: () => borrowEvidence(workspace),
    close: (opened) => opened.close(),
  });
}
