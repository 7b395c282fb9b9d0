import type { AnswerGroup, Finding } from "../../../schemas/audit.ts";
import type { Case } from "../../../schemas/case.ts";
import type { Doubt } from "../../base/records.ts";

/** One reason to doubt a case's truth. */
export type Suspicion = Pick<Finding, "kind" | "score" | "reason" | "raised">;

/** A case, what was answered, and how far that puts its truth in doubt. */
export interface RankedCase extends Doubt {
  caseId: string;
  content: Case;
  answers: AnswerGroup[];
}
