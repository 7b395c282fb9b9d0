import type { EnvironmentStanding, Standing } from "../../../schemas/standing.ts";
import { plural } from "../../base/values.ts";

export const STAGES: Record<Standing["stage"], string> = {
  plan: "waits at checkpoint 1: approve the plan",
  working: "has work to do",
  certify: "waits at checkpoint 2: certify each environment",
  push: "waits at checkpoint 3: approve the push",
  pinned: "is pinned",
};

export function remarkOn(environment: EnvironmentStanding, signers: number): string {
  const { state, certifiedBy, unmetGates, missingRuns, missingVerdicts, problems } = environment;
  if (problems.length > 0) return `${plural(problems.length, "problem")} in its files`;
  if (missingRuns > 0) return `${plural(missingRuns, "run")} missing`;
  if (missingVerdicts > 0) return `${plural(missingVerdicts, "verdict")} missing`;
  if (state === "certified") return `by ${certifiedBy.join(", ")}`;
  if (certifiedBy.length > 0) return `${certifiedBy.length} of ${signers} signatures`;
  if (state === "void") return "its certificate no longer holds";
  const thin = unmetGates.find(({ gate }) => gate === "audit" || gate === "rounds");
  return state === "audited" ? (thin?.detail ?? "") : "";
}
