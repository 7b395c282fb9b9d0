import type { CertificateRequest } from "../../core/pipeline/certifying.ts";
import { signingAction } from "../signing-action.ts";

export default signingAction<CertificateRequest>(({ pipeline, dataset, options }, signing) => {
  const { environment, waive, reason } = options;
  return pipeline.certify(dataset, { ...signing, environment, waive, reason });
});
