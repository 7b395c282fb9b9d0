import type { Random } from "../random.ts";
import type { LogEvent } from "../scenario.ts";
import type { AwsSession } from "./session.ts";

const CALLS = [
  "ec2:DescribeInstances",
  "ec2:DescribeSnapshots",
  "s3:ListBuckets",
  "iam:ListUsers",
  "cloudtrail:DescribeTrails",
  "logs:DescribeLogGroups",
];

export function work(person: AwsSession, random: Random): void {
  person.call("sts:GetCallerIdentity");
  person.call(random.pick(CALLS));
}

export function deploy(service: AwsSession): LogEvent {
  const read = service.call("secretsmanager:GetSecretValue", { secretId: "app/database" });
  service.call("ecs:UpdateService", { cluster: "app", service: "web" });
  return read;
}
