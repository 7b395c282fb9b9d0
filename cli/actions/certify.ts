import { GroundsealError } from "../../core/base/errors.ts";
import {
  describeSample,
  sampleAcross,
  type CertificateRequest,
} from "../../core/pipeline/certifying.ts";
import { signingAction } from "../signing-action.ts";
import { confirm } from "../terminal.ts";
import { questionOfAll, showCertificates } from "../views/certificates.ts";

type Flags = Partial<CertificateRequest> & { all?: boolean };

export default signingAction<Flags>((context, signing) => {
  const { workspace, pipeline, dataset, terminal, options } = context;
  const { environment, all, waive, reason, yes } = options;
  if (environment === undefined && !all) {
    const hint = "Name it with --environment, or give --all.";
    throw new GroundsealError("usage", "Which environment is to be certified?", hint);
  }
  if (environment?.includes(",") === false)
    return pipeline.certify(dataset, { ...signing, environment, waive, reason });
  return pipeline.certifyMany(dataset, {
    ...signing,
    environments: environment?.split(",").map((name) => name.trim()),
    waive,
    reason,
    async confirm(reviews) {
      const [{ situation }] = reviews;
      const truths = await describeSample(workspace, situation.dataset, sampleAcross(reviews));
      terminal.say(`${showCertificates(reviews, truths)}\n`);
      return confirm(terminal, questionOfAll(reviews, signing.signer.name), yes);
    },
  });
});
