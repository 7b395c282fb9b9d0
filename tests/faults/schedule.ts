import { seededRandom, type Random } from "../../scripts/range/random.ts";
import { RUNS, STEPS, VERDICTS, type Step } from "./quiz.ts";

/** The nth time in a step that a process or the provider reports an event that matches. */
export interface Point {
  step: Step;
  event: RegExp;
  nth: number;
}

export interface Fault extends Point {
  kind: FaultKind;
  /** Without a delay, whoever reported the event is held until the fault has struck. */
  delayMilliseconds: number;
  /** Whether a provider's trouble, or PostgreSQL's absence, lasts until the command ends. */
  isLasting: boolean;
}

export interface Schedule {
  seed: number;
  /** A cluster has PostgreSQL, a Temporal server of its own, and workers with no checkout. */
  setting: "laptop" | "cluster";
  /** Standing workers. With none, each command does its own work. */
  workers: number;
  faults: Fault[];
}

/** Each event with the times that it comes in a calm run. */
type Milestones = Partial<Record<Step, [event: RegExp, times: number][]>>;

const CALLS: Milestones = {
  plan: [
    [/^agent call/, RUNS],
    [/^judge call/, VERDICTS],
  ],
};

const ANYWHERE: Milestones = {
  plan: [
    [/^wrote .*\/plan-\w+\.json/, 2],
    [/^agent call/, RUNS / 2],
    [/^agent call/, RUNS],
    [/^judge call/, VERDICTS],
    [/^wrote .*\/audits\//, 1],
  ],
  certify: [
    [/^ssh-keygen -Y sign/, 1],
    [/^wrote .*\/certificate-/, 2],
  ],
  push: [
    [/^wrote .*\/manifests\//, 2],
    [/^wrote .*\/pushes\//, 1],
    [/^wrote .*\/pin-/, 2],
    [/^git (.* )?(commit-tree|reset|update-ref|tag --annotate|push) /, 5],
    [/^git (.* )?(commit-tree|reset|update-ref|tag --annotate|push) /, 5],
  ],
};

/** With no standing worker, a laptop starts Temporal for the runs, and signs and pushes without it. */
const OWN_SERVER: Milestones = { plan: ANYWHERE.plan?.slice(1) };

const OUTSET: Milestones = {
  plan: [
    [/^launch/, 1],
    [/^agent call/, 2],
  ],
  certify: [[/^launch/, 1]],
  push: [[/^launch/, 1]],
};

const WHERE = {
  "command killed": ANYWHERE,
  "worker killed": ANYWHERE,
  "Temporal killed": ANYWHERE,
  "PostgreSQL killed": ANYWHERE,
  "disk full": ANYWHERE,
  "provider hangs": CALLS,
  "provider throttles": CALLS,
  "provider returns rubbish": CALLS,
  "push rejected": { push: [[/^launch/, 1]] },
  "commands race": OUTSET,
} satisfies Record<string, Milestones>;

export type FaultKind = keyof typeof WHERE;
export const FAULT_KINDS = Object.keys(WHERE) as FaultKind[];

/** Every schedule on a cluster has one of these. */
const CLUSTER_FAULTS: FaultKind[] = ["PostgreSQL killed", "worker killed"];

export const CALM: Schedule = { seed: 0, setting: "laptop", workers: 0, faults: [] };

/** Two to four faults, which depend on nothing but the seed. Even seeds run on a cluster. */
export function scheduleOf(seed: number): Schedule {
  const random = seededRandom(`schedule ${seed}`);
  const setting = seed % 2 === 0 ? "cluster" : "laptop";
  const workers = random.pick(setting === "cluster" ? [1, 1, 2] : [0, 0, 1]);
  const kinds = new Set(FAULT_KINDS);
  if (workers === 0) kinds.delete("worker killed");
  if (setting === "laptop") kinds.delete("PostgreSQL killed");

  function kindOf(index: number): FaultKind {
    if (index > 0 || workers === 0) return random.pick([...kinds]);
    return setting === "laptop" ? "worker killed" : random.pick(CLUSTER_FAULTS);
  }
  function milestonesOf(kind: FaultKind): Milestones {
    // A worker with no checkout is idle while no model is called.
    if (kind === "worker killed" && setting === "cluster") return CALLS;
    return kind === "Temporal killed" && workers === 0 ? OWN_SERVER : WHERE[kind];
  }
  const faults = Array.from({ length: random.int(2, 4) }, (_, index) => {
    const kind = kindOf(index);
    // A crash may come again during the recovery from the first.
    if (WHERE[kind] !== ANYWHERE) kinds.delete(kind);
    return faultOf(kind, milestonesOf(kind), random);
  });
  faults.sort((a, b) => STEPS.indexOf(a.step) - STEPS.indexOf(b.step));
  return { seed, setting, workers, faults };
}

function faultOf(kind: FaultKind, milestones: Milestones, random: Random): Fault {
  const { times, ...point } = random.pick(
    STEPS.flatMap((step) =>
      (milestones[step] ?? []).map(([event, times]) => ({ step, event, times })),
    ),
  );
  const mayLag = WHERE[kind] === ANYWHERE && random.pick([true, false]);
  return {
    kind,
    ...point,
    nth: random.int(1, times),
    delayMilliseconds: mayLag ? random.int(1, 40) : 0,
    isLasting: random.pick([true, false, false]),
  };
}

export function describeFault(fault: Fault): string {
  const { kind, step, event, nth, delayMilliseconds, isLasting } = fault;
  const when = `${delayMilliseconds} ms after match ${nth} of ${String(event)}`;
  return `${kind}${isLasting ? " (lasting)" : ""} in the step ${step}, ${when}`;
}
