// Which fields an attacker controls, going by the names of Sysmon, Windows, ECS, CloudTrail and Kubernetes.
import type { MutationKind, Mutations } from "../../../../schemas/criteria/detection.ts";

const PROGRAM =
  /^((source|process)?image|(new)?processname|process(executable|name|path)|exe|(initiatingprocess)?filename|folderpath)$/;
const COMMAND = /^((initiating)?process|parent|processparent)?(commandline|cmdline|command|args)$/;

const USUAL_FIELDS: Record<MutationKind, RegExp[]> = {
  binary: [PROGRAM, COMMAND],
  case: [PROGRAM, COMMAND],
  path: [PROGRAM, COMMAND],
  flags: [COMMAND],
  host: [/^(computer(name)?|host(name|hostname)?|devicename|workstation(name)?)$/],
  account: [
    /^((source|subject|parent|user)?user(name)?|account(name)?|userprincipalname)$/,
    /^useridentity(username|arn)$/,
  ],
  address: [/^(ipaddress|(source|src|client|caller)(ips?|ipaddress|address))$/],
  time: [/time|date|created/],
};

/** What describes a program, whatever it is called and wherever it lies. */
const INTRINSIC = /originalfilename|description|product|company|hash/;

function plain(field: string): string {
  return field.toLowerCase().replace(/[^a-z\d]/g, "");
}

export function isControlled({ fields }: Mutations, kind: MutationKind, field: string): boolean {
  return fields[kind]?.includes(field) ?? USUAL_FIELDS[kind].some((is) => is.test(plain(field)));
}

export function isIntrinsic(field: string): boolean {
  return INTRINSIC.test(plain(field));
}

export function isCommand(field: string): boolean {
  return /command|cmd|args/.test(plain(field));
}
