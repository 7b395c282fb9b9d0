import type { Destination } from "../../schemas/standing.ts";
import { signingAction } from "../signing-action.ts";

export default signingAction<Destination>(
  ({ pipeline, dataset, options: { branch, remote } }, signing) =>
    pipeline.approvePush(dataset, { ...signing, branch, remote }),
);
