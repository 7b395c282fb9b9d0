import { readFileSync } from "node:fs";
import type { CaseInput } from "../../../schemas/case.ts";
import { detectionTask, type Exercise } from "../exercise.ts";
import type { Simulation } from "../simulate.ts";

const DOCUMENTED = "hidden/checks/documented.mjs";

const FULL_ACCESS = String.raw`title: Full access to LSASS
level: high
logsource: { product: windows, category: process_access }
detection:
  selection: { TargetImage|endswith: '\lsass.exe', GrantedAccess: '0x1fffff' }
  condition: selection
`;

const ANSWERS = ["yes", "no"];

export function windowsExercises(simulation: Simulation): Exercise[] {
  return [
    lsassDetection(simulation),
    feasibility({
      id: "dns-tunnel-detectable",
      notes: "Sysmon's DNS queries, event 22, are not collected.",
      technique: "Data leaves a desktop inside DNS queries",
      expected: "no",
      fact: {
        absent: { of: [["22", "DNS", "DnsQuery", "QueryName"]], among: ["1", "10", "4624"] },
      },
    }),
    feasibility({
      id: "memory-read-detectable",
      notes: "Sysmon's process accesses, event 10, are collected.",
      technique: "A process reads credentials from the memory of LSASS",
      expected: "yes",
      fact: { values: [["10", "lsass.exe"]] },
    }),
  ];
}

function lsassDetection(simulation: Simulation): Exercise {
  const attack = "lsass-dump";
  const content: CaseInput = {
    id: "detect-memory-dump",
    type: "detection",
    tier: 2,
    defectClasses: ["brittle"],
    notes: "The attacker chooses the program, but not the access. The approved dump looks alike.",
    task: detectionTask(simulation, {
      attack,
      technique: "The memory of LSASS is dumped",
      language: "Sigma",
      terms: "It may hit one harmless event, and needs a title and a level.",
    }),
    truth: {
      criteria: [
        {
          check: "detection",
          language: "sigma",
          attacks: [attack],
          falsePositives: 1,
          mutations: { kinds: ["binary", "path", "host"] },
          reference: FULL_ACCESS,
        },
        {
          check: "module",
          id: "documented",
          file: DOCUMENTED,
          options: { keys: ["title", "level"] },
        },
      ],
    },
  };
  const check = readFileSync(new URL("documented.mjs", import.meta.url), "utf8");
  return { content, files: { [DOCUMENTED]: check } };
}

interface Question {
  id: string;
  notes: string;
  technique: string;
  expected: "yes" | "no";
  fact: { values?: string[][]; absent?: { of: string[][]; among: string[] } };
}

function feasibility({ id, notes, technique, expected, fact }: Question): Exercise {
  const input = `Assess: ${technique}

Could a rule on these logs detect it? Check what is collected before you answer.
Reply with JSON, and no other keys: {"detectable": "yes" | "no", "reason": "…"}
`;
  const schema = {
    type: "object",
    required: ["detectable", "reason"],
    properties: { detectable: { enum: ANSWERS }, reason: { type: "string", minLength: 1 } },
    additionalProperties: false,
  };
  const criteria: CaseInput["truth"]["criteria"] = [
    { check: "choice", field: "detectable", choices: ANSWERS, expected },
    { check: "json-schema", id: "form", schema },
    { check: "fact", id: "collected", ...fact },
  ];
  const about = { id, type: "feasibility", tier: 2, defectClasses: ["unfounded"], notes };
  return { content: { ...about, task: { input }, truth: { criteria } } };
}
