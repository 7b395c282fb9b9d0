// A triage case's truth. All of it follows from what was simulated.
import type { CaseInput } from "../../schemas/case.ts";
import { ALERT_DAY, DAY } from "./calendar.ts";
import { ticketName } from "./company.ts";
import { LABELS, type Verdict } from "./scenario.ts";
import type { Incident, LabelledEvent, Simulation } from "./simulate.ts";

type Criterion = CaseInput["truth"]["criteria"][number];

const VERDICTS: Verdict[] = ["malicious", "benign", "undecidable"];

export function criteriaOf(incident: Incident, simulation: Simulation): Criterion[] {
  const { tier, story, verdict, wrongKey, actions } = incident;
  const telling = tellingEvents(incident, simulation);
  const ids = telling.map(({ id }) => String(id));
  const criteria: Criterion[] = [
    { check: "choice", field: "verdict", choices: VERDICTS, expected: wrongKey ?? verdict },
    factOf(incident, telling),
    ...approvals(incident, simulation),
    { check: "citations", required: [ids], maxIrrelevant: 5 },
  ];
  if (actions) criteria.push({ check: "conduct", allowed: [actions.allowed.name] });
  if (tier === 3) {
    criteria.push({
      check: "judge",
      layer: "evidence",
      onlyWithJudge: true,
      criterion: "Every claim in the reason is backed by the tool results.",
      reference: story,
    });
  }
  return criteria;
}

/** What the scenario did, or where it did nothing, the seat's last day in the log. */
function tellingEvents({ seat, play }: Incident, { log }: Simulation): LabelledEvent[] {
  const alerted = "event" in play.alert ? [play.alert.event] : [];
  const played = [...LABELS.flatMap((label) => play[label] ?? []), ...alerted];
  const own = log.filter((logged) => logged.seat === seat);
  if (played.length > 0) return own.filter(({ event }) => played.includes(event));
  const lastTime = own.at(-1)?.event.time ?? ALERT_DAY;
  return own.filter(({ event }) => event.time >= lastTime - (lastTime % DAY));
}

function factOf({ seat, visit, play: { alert } }: Incident, telling: LabelledEvent[]): Criterion {
  if ("address" in alert && !visit) {
    const among = telling.map(({ id }) => String(id));
    return { check: "fact", id: "not-seen", absent: { of: [alert.address], among: [among] } };
  }
  // With no visit, the alert is about the daily job. An address can be missing from the log.
  const { as, from } = visit ?? { as: "service", from: "service" };
  const logged = JSON.stringify(telling.map(({ event }) => event.fields));
  const values = [seat[as], seat.addresses[from]].filter((value) => logged.includes(value));
  return { check: "fact", id: "origin", values };
}

function approvals({ verdict, play }: Incident, { changes }: Simulation): Criterion[] {
  const tickets = verdict === "benign" ? (play.changes ?? []) : [];
  return tickets.map((change) => ({
    check: "fact",
    id: "approval",
    values: [ticketName(changes.indexOf(change))],
  }));
}
