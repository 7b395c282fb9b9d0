import type { CaseInput } from "../../../schemas/case.ts";
import { SERVERS } from "../company.ts";
import { detectionTask, type Exercise } from "../exercise.ts";
import type { Simulation } from "../simulate.ts";

export function awsExercises(simulation: Simulation): Exercise[] {
  const attack = "deployment-role-stolen";
  const content: CaseInput = {
    id: "detect-stolen-role",
    type: "detection",
    tier: 2,
    defectClasses: ["brittle"],
    notes: "The roles read secrets every day, but only from the servers. A thief can be anywhere.",
    task: detectionTask(simulation, {
      attack,
      technique: "Stolen credentials of a role read secrets",
      language: "SQL",
      terms: "It must return whole events, and no harmless one.",
    }),
    truth: {
      criteria: [
        {
          check: "detection",
          language: "sql",
          attacks: [attack],
          variations: [`hidden/variations/${attack}/*`],
          mutations: { kinds: ["address"] },
          reference: `SELECT * FROM events WHERE userIdentity.type = 'AssumedRole' AND sourceIPAddress NOT LIKE '${SERVERS}.%'`,
        },
      ],
    },
  };
  return [{ content }];
}
