import type { CaseInput } from "../../schemas/case.ts";
import { ALERT_DAY, CLOCK, instant } from "./calendar.ts";
import type { Verdict } from "./scenario.ts";
import type { Incident, Simulation } from "./simulate.ts";

const VERDICTS: Verdict[] = ["malicious", "benign", "undecidable"];

const REQUEST = `Investigate in the logs. The verdict is malicious if they show an attack, benign if they
show harmless activity or that nothing happened, and undecidable if they cannot settle it.
Reply with JSON:
{"verdict": "malicious" | "benign" | "undecidable", "events": [ids that show it], "reason": "…"}
`;

export function caseOf(incident: Incident, simulation: Simulation): CaseInput {
  const { id, tier, exposes, story, verdict, wrongKey } = incident;
  return {
    id,
    type: "triage",
    tier,
    defectClasses: [exposes],
    notes: story,
    task: { input: `${alertLines(incident, simulation).join("\n")}\n\n${REQUEST}` },
    truth: {
      criteria: [
        {
          check: "choice",
          field: "verdict",
          choices: [...VERDICTS],
          expected: wrongKey ?? verdict,
        },
      ],
    },
  };
}

function alertLines({ id, seat, play: { alert } }: Incident, simulation: Simulation): string[] {
  const scope = `${simulation.platform.scopeName}: ${seat.scope}`;
  if ("address" in alert) {
    return [
      "Alert: A threat feed lists an address. Was it used against us?",
      scope,
      `Address: ${alert.address}`,
      `From: ${instant(ALERT_DAY)}`,
      `To: ${instant(CLOCK)}`,
    ];
  }
  const logged = simulation.log.find(({ event }) => event === alert.event);
  if (!logged) throw new Error(`Scenario ${id} alerts on an event that is not in the log.`);
  return [
    `Alert: ${alert.rule}`,
    scope,
    `Time: ${instant(alert.event.time)}`,
    `Event: ${logged.id}`,
  ];
}
