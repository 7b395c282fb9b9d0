import { win32 } from "node:path";
import type { Random } from "../random.ts";
import { recorder } from "../recorder.ts";
import type { LogEvent, Seat, Session, Visit } from "../scenario.ts";

const SYSTEM32 = String.raw`C:\Windows\System32`;
export const POWERSHELL = String.raw`${SYSTEM32}\WindowsPowerShell\v1.0\powershell.exe`;
export const OFFICE = String.raw`C:\Program Files\Microsoft Office\root\Office16`;
export const SECURITY = "Security";

const SYSMON = "Microsoft-Windows-Sysmon/Operational";
const DOMAIN = "CORP";
const LOGON_TYPES = { batch: 4, remoteDesktop: 10 };

export interface WindowsSession extends Session {
  /** Sysmon event 1. `parent` is an earlier result of `run`. */
  run: (image: string, args?: string, parent?: LogEvent) => LogEvent;
  /** Sysmon event 10. */
  openLsass: (process: LogEvent, access: string) => LogEvent;
}

export function system(program: string): string {
  return win32.join(SYSTEM32, program);
}

/** Begins with Security event 4624. People use remote desktops, and jobs log on locally. */
export function logOn(random: Random, seat: Seat, visit: Visit): WindowsSession {
  const { events, record } = recorder(random, visit.time);
  const log = (Channel: string, EventID: number, data: LogEvent["fields"]): LogEvent =>
    record((time) => ({
      TimeCreated: new Date(time).toISOString(),
      Computer: seat.scope,
      Channel,
      EventID,
      ...data,
    }));
  const logonId = `0x${random.int(0x100000, 0xffffffff).toString(16)}`;
  const isJob = visit.from === "service";
  const shell = isJob ? system("svchost.exe") : String.raw`C:\Windows\explorer.exe`;

  log(SECURITY, 4624, {
    TargetUserName: seat[visit.as],
    TargetDomainName: DOMAIN,
    TargetLogonId: logonId,
    LogonType: isJob ? LOGON_TYPES.batch : LOGON_TYPES.remoteDesktop,
    IpAddress: isJob ? "-" : seat.addresses[visit.from],
  });
  return {
    events,
    run: (image, args = "", parent) =>
      log(SYSMON, 1, {
        ProcessGuid: `{${random.uuid()}}`,
        ProcessId: 4 * random.int(300, 4000),
        Image: image,
        OriginalFileName: win32.basename(image),
        CommandLine: `${win32.basename(image)} ${args}`.trim(),
        User: `${DOMAIN}\\${seat[visit.as]}`,
        LogonId: logonId,
        ParentImage: parent?.fields.Image ?? shell,
      }),
    openLsass: ({ fields }, access) =>
      log(SYSMON, 10, {
        SourceProcessGUID: fields.ProcessGuid,
        SourceProcessId: fields.ProcessId,
        SourceImage: fields.Image,
        TargetImage: system("lsass.exe"),
        GrantedAccess: access,
        SourceUser: fields.User,
      }),
  };
}
