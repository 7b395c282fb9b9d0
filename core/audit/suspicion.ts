import type { Finding } from "../../schemas/audit.ts";

/** One reason to doubt a case's truth. */
export type Suspicion = Pick<Finding, "kind" | "score" | "reason" | "raised">;
