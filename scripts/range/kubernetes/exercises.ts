import type { CaseInput } from "../../../schemas/case.ts";
import { SERVERS } from "../company.ts";
import type { Exercise } from "../exercise.ts";

const NOISY = "SELECT * FROM events WHERE verb = 'list' AND objectRef.resource = 'secrets'";

export function kubernetesExercises(): Exercise[] {
  const input = `Tune: ${NOISY}

This rule fires many times a day. Look at what it hits, and give an SQL condition for the events
to leave out. No routine work may remain, and every attack must.
Reply with JSON: {"exclusion": "…"}
`;
  const content: CaseInput = {
    id: "quiet-secret-listing",
    type: "tuning",
    tier: 3,
    defectClasses: ["silencing"],
    notes: "A stolen token has the release's name and client. Only its address sets it apart.",
    task: { input },
    truth: {
      criteria: [
        {
          check: "exclusion",
          rule: NOISY,
          attacks: ["release-token-stolen", "developer-exports-secrets"],
          mutations: { kinds: ["address"] },
          reference: `sourceIPs[1] LIKE '${SERVERS}.%'`,
        },
      ],
    },
  };
  return [{ content }];
}
