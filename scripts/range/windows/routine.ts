import type { Random } from "../random.ts";
import type { LogEvent } from "../scenario.ts";
import { OFFICE, POWERSHELL, system, type WindowsSession } from "./session.ts";

const PROGRAMS: [image: string, args: string][] = [
  [`${OFFICE}\\EXCEL.EXE`, String.raw`/dde H:\budget.xlsx`],
  [`${OFFICE}\\WINWORD.EXE`, String.raw`/n H:\minutes.docx`],
  [POWERSHELL, "-Command Get-Printer"],
  [system("rundll32.exe"), "shell32.dll,Control_RunDLL desk.cpl"],
  [system("net.exe"), String.raw`use H: \\files.corp.example\home`],
  [system("schtasks.exe"), "/query"],
  [system("whoami.exe"), "/groups"],
];

export function work(person: WindowsSession, random: Random): void {
  person.run(`${OFFICE}\\OUTLOOK.EXE`);
  person.run(...random.pick(PROGRAMS));
}

export function takeInventory(service: WindowsSession): LogEvent {
  const agent = service.run(String.raw`C:\Program Files\Inventory\collect.exe`, "--processes");
  return service.openLsass(agent, "0x1410");
}
