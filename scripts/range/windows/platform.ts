import type { Platform } from "../scenario.ts";
import { takeInventory, work } from "./routine.ts";
import { scenarios } from "./scenarios.ts";
import { logOn, SECURITY, type WindowsSession } from "./session.ts";

export const windows: Platform<WindowsSession> = {
  name: "windows",
  description: "Sysmon and Security events from Windows desktops.",
  timeField: "TimeCreated",
  idField: "EventRecordID",
  scopeName: "Host",
  sigma: {
    logsources: [
      { product: "windows", category: "process_creation", where: { EventID: 1 } },
      { product: "windows", category: "process_access", where: { EventID: 10 } },
      { product: "windows", service: "security", where: { Channel: SECURITY } },
      { product: "windows" },
    ],
  },
  nameSeat: (number) => ({
    scope: `ws-${number}.corp.example`,
    person: `u${number}`,
    service: `svc-inventory-${number}`,
  }),
  // One sequence for all hosts, so that a record's number names it.
  ids(random) {
    let last = random.int(200_000, 800_000);
    return () => (last += random.int(1, 40));
  },
  signIn: logOn,
  work,
  job: { summary: "Daily inventory of running processes", run: takeInventory },
  scenarios,
};
