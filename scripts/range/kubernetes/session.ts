import type { Random } from "../random.ts";
import { recorder } from "../recorder.ts";
import type { LogEvent, Seat, Session, Visit } from "../scenario.ts";

export interface KubernetesSession extends Session {
  /** One audit event. `path` is RESOURCE[/NAME[/SUBRESOURCE]][?QUERY] in the seat's namespace. */
  request: (verb: string, path: string, requestObject?: Record<string, unknown>) => LogEvent;
}

const API_GROUPS: Record<string, string> = {
  deployments: "apps",
  cronjobs: "batch",
  rolebindings: "rbac.authorization.k8s.io",
};

export function connect(random: Random, seat: Seat, visit: Visit): KubernetesSession {
  const { events, record } = recorder(random, visit.time);
  const namespace = seat.scope;
  const isService = visit.as === "service";
  const user = {
    username: seat[visit.as],
    groups: [isService ? "system:serviceaccounts" : "developers", "system:authenticated"],
  };
  return {
    events,
    request(verb, path, requestObject) {
      const [resource = "", name, subresource] = path.replace(/\?.*/, "").split("/");
      const apiGroup = API_GROUPS[resource];
      const api = apiGroup ? `/apis/${apiGroup}/v1` : "/api/v1";
      return record((time) => ({
        kind: "Event",
        apiVersion: "audit.k8s.io/v1",
        level: requestObject ? "Request" : "Metadata",
        stage: "ResponseComplete",
        requestReceivedTimestamp: new Date(time).toISOString().replace("Z", "000Z"),
        requestURI: `${api}/namespaces/${namespace}/${path}`,
        verb,
        user,
        sourceIPs: [seat.addresses[visit.from]],
        userAgent: isService ? "Helm/3.14.2" : "kubectl/v1.29.2",
        objectRef: { resource, namespace, name, apiGroup, apiVersion: "v1", subresource },
        responseStatus: { code: statusOf(verb, subresource) },
        requestObject,
      }));
    },
  };
}

function statusOf(verb: string, subresource: string | undefined): number {
  if (subresource === "exec") return 101;
  return verb === "create" ? 201 : 200;
}
