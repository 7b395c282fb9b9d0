import type { Platform } from "../scenario.ts";
import { release, work } from "./routine.ts";
import { scenarios } from "./scenarios.ts";
import { connect, type KubernetesSession } from "./session.ts";

export const kubernetes: Platform<KubernetesSession> = {
  name: "kubernetes",
  description: "The audit log of a Kubernetes cluster.",
  timeField: "requestReceivedTimestamp",
  idField: "auditID",
  scopeName: "Namespace",
  nameSeat: (number) => ({
    scope: `team-${number}`,
    person: `u${number}@example.com`,
    service: `system:serviceaccount:team-${number}:release`,
  }),
  ids: (random) => random.uuid,
  signIn: connect,
  work,
  job: { summary: "Daily Helm release, which lists its secrets", run: release },
  scenarios,
};
