import { expect, test } from "vitest";
import { attacksOf } from "../../../core/audit/drafting/attacks.ts";
import { factsBeyond, leastTelling, textOf } from "../../../core/audit/drafting/facts.ts";
import { readRoles } from "../../../core/audit/drafting/roles.ts";
import type { Event } from "../../../core/grading/detections/event-id.ts";

const numbered = (...events: Event[]) => new Map(events.map((event, at) => [`e${at}`, event]));

test.each<[string, Event, Record<string, string>]>([
  [
    "Sysmon",
    {
      ...{ host: "collector", Hostname: "WS1.corp.example", AccountName: "SYSTEM", Task: "1" },
      ...{ ParentImage: "C:\\a\\cmd.exe", Image: "C:\\t\\dump.exe", User: "CORP\\avery" },
      FileVersion: "1.0.0.0",
    },
    { who: "avery", host: "WS1", tool: "dump.exe" },
  ],
  [
    "a Windows logon",
    { SubjectUserName: "DC1$", TargetUserName: "blake", IpAddress: "::ffff:10.0.0.9" },
    { who: "blake", origin: "10.0.0.9" },
  ],
  [
    "CloudTrail",
    {
      requestParameters: { userName: "backdoor", Host: "bucket.s3.example" },
      userIdentity: { type: "IAMUser", arn: "arn:aws:iam::1:user/casey" },
      ...{ sourceIPAddress: "AWS Internal", eventType: "AwsApiCall", eventName: "CreateUser" },
    },
    { who: "casey", action: "CreateUser" },
  ],
  [
    "ECS",
    {
      ...{ user: { name: "drew" }, host: { name: "web-1" }, event: { action: "exec" } },
      ...{ destination: { ip: "10.9.9.9" }, source: { ip: "198.51.100.4" } },
      process: { parent: { name: "sshd" }, executable: "/tmp/miner" },
    },
    { who: "drew", origin: "198.51.100.4", host: "web-1", tool: "miner", action: "exec" },
  ],
  [
    "Okta",
    {
      ...{ actor: { alternateId: "erin@corp.example" }, client: { ipAddress: "2001:db8::7" } },
      eventType: "user.session.start",
    },
    { who: "erin", origin: "2001:db8::7", action: "user.session.start" },
  ],
  ["Zeek", { "id.resp_h": "10.0.0.2", "id.orig_h": "10.0.0.1" }, { origin: "10.0.0.1" }],
  ["syslog", { message: "Failed password from 203.0.113.9 port 22." }, { origin: "203.0.113.9" }],
  [
    "a log with other words",
    { Benutzer: "CORP\\finn", Quelle: "192.0.2.8", Datei: "C:\\x\\tool.exe" },
    { who: "finn", origin: "192.0.2.8", tool: "tool.exe" },
  ],
])("the roles of %s are read", (_source, event, roles) => {
  const read = Object.entries(readRoles(event).main).map(([role, names]) => [role, names.at(-1)]);
  expect(Object.fromEntries(read)).toEqual(roles);
});

test("facts are what the alert's row does not tell, under any of its names", () => {
  const alert = { host: "ws1.corp.example", user: "avery", level: "1" };
  const events = numbered(
    { host: "WS1", user: "CORP\\avery", ip: "203.0.113.9", level: "2", hash: "ab".repeat(32) },
    alert,
    { host: "dc1", user: "avery", image: "C:\\t\\dump.exe" },
  );
  expect(leastTelling(events)).toBe("e1");
  expect(factsBeyond(events, textOf([alert]))).toEqual([
    { values: ["203.0.113.9"], events: ["e0"] },
    { values: ["dc1"], events: ["e2"] },
    { values: ["C:\\t\\dump.exe", "dump.exe"], events: ["e2"] },
  ]);
});

test("of many accounts any one will do, and numbers and times are never facts", () => {
  const users = ["ann", "bob", "cyd", "dee"];
  const sprayed = numbered(...users.map((user) => ({ user })));
  expect(factsBeyond(sprayed, "").map(({ values }) => values)).toEqual([users]);
  const bare = numbered({ user: "-", n: "1", ok: "true", at: "2024-03-01T10:00:00Z", x: "0x1f" });
  expect(factsBeyond(bare, "")).toEqual([]);
});

test("each tool is an attack of its own, and so is each client with its own calls", () => {
  const split = (...events: Event[]) => [...attacksOf("c", numbered(...events)).values()];
  const programs = ["C:\\ProcDump.exe", "D:\\procdump64.exe", "C:\\rundll32.exe", "/tmp/xmrig"];
  expect(split(...programs.map((Image) => ({ Image })))).toEqual([
    "c/procdump",
    "c/procdump",
    "c/rundll",
    "c/xmrig",
  ]);
  const call = (eventName: string, userAgent: string) => ({ eventName, userAgent });
  expect(split(call("CreateUser", "a"), call("CreateKey", "a"))).toEqual(["c", "c"]);
  expect(split(call("Stop", "a"), call("Stop", "b"), call("Delete", "c"))).toEqual([
    "c/Stop",
    "c/Stop",
    "c/Delete",
  ]);
});
