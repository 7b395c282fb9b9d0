import type { Platform } from "../scenario.ts";
import { deploy, work } from "./routine.ts";
import { scenarios } from "./scenarios.ts";
import { openSession, type AwsSession } from "./session.ts";

export const aws: Platform<AwsSession> = {
  name: "aws",
  description: "CloudTrail management events from AWS accounts.",
  timeField: "eventTime",
  idField: "eventID",
  scopeName: "Account",
  nameSeat: (number) => ({
    // Like 111122223333, the kind of account id that AWS's documentation uses.
    scope: String(number).replace(/\d/g, "$&$&$&$&"),
    person: `u${number}`,
    service: `deploy-${number}`,
  }),
  ids: (random) => random.uuid,
  signIn: openSession,
  work,
  job: { summary: "Daily deployment, which reads the database secret", run: deploy },
  scenarios,
};
