import { instant } from "../calendar.ts";
import type { Random } from "../random.ts";
import { recorder } from "../recorder.ts";
import type { LogEvent, Seat, Session, Visit } from "../scenario.ts";

export interface AwsSession extends Session {
  /** One CloudTrail record. `action` is written as in a policy, such as `iam:CreateUser`. */
  call: (action: string, parameters?: Record<string, unknown>) => LogEvent;
}

export function openSession(random: Random, seat: Seat, visit: Visit): AwsSession {
  const { events, record } = recorder(random, visit.time);
  const userIdentity = {
    ...identityOf(seat, visit),
    accountId: seat.scope,
    accessKeyId: `ASIA${random.hex(9).toUpperCase()}EXAMPLE`,
  };
  return {
    events,
    call(action, parameters) {
      const [service = "", eventName = ""] = action.split(":");
      return record((time) => ({
        eventVersion: "1.09",
        eventTime: instant(time),
        eventSource: `${service}.amazonaws.com`,
        eventName,
        awsRegion: "us-east-1",
        sourceIPAddress: seat.addresses[visit.from],
        userAgent: visit.as === "service" ? "Boto3/1.34.51" : "aws-cli/2.15.24",
        userIdentity,
        requestParameters: parameters ?? null,
        readOnly: /^(Get|List|Describe)/.test(eventName),
        eventType: "AwsApiCall",
        recipientAccountId: seat.scope,
      }));
    },
  };
}

function identityOf({ scope, person, service }: Seat, visit: Visit): Record<string, string> {
  return visit.as === "service"
    ? { type: "AssumedRole", arn: `arn:aws:sts::${scope}:assumed-role/${service}/pipeline` }
    : { type: "IAMUser", arn: `arn:aws:iam::${scope}:user/${person}`, userName: person };
}
