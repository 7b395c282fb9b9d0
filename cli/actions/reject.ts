import type { RejectionRequest } from "../../core/pipeline/certifying.ts";
import { signingAction } from "../signing-action.ts";

export default signingAction<RejectionRequest>(({ pipeline, dataset, options }, signing) => {
  const { reason, environment, checkpoint } = options;
  return pipeline.reject(dataset, { ...signing, reason, environment, checkpoint });
});
