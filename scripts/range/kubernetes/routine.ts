import type { Random } from "../random.ts";
import type { LogEvent } from "../scenario.ts";
import type { KubernetesSession } from "./session.ts";

const REQUESTS: [verb: string, path: string][] = [
  ["get", "pods/web-0/log"],
  ["get", "configmaps/web"],
  ["list", "deployments"],
  ["list", "events"],
  ["list", "cronjobs"],
  ["delete", "pods/web-1"],
];

export function work(person: KubernetesSession, random: Random): void {
  person.request("list", "pods");
  person.request(...random.pick(REQUESTS));
}

/** Helm keeps its releases in secrets. */
export function release(service: KubernetesSession): LogEvent {
  const read = service.request("list", "secrets?labelSelector=owner%3Dhelm");
  service.request("patch", "deployments/api");
  return read;
}
