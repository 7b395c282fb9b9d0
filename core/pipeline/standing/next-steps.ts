import type { EnvironmentStanding, NextStep } from "../../../schemas/standing.ts";
import { plural, shellWord, sum, unique } from "../../base/values.ts";
import { callsForRuns } from "./gates.ts";
import { withoutInvalid, workLeft, type Position } from "./work-left.ts";

const step = (command: string, why: string): NextStep => ({
  command: `groundseal ${command}`,
  why,
});

/** What a person can do now, most pressing first. Never empty. */
export function nextSteps(standing: Position): NextStep[] {
  const valid = withoutInvalid(standing);
  if (valid.environments.length === standing.environments.length) return stepsFor(standing);
  const correct = step(`start ${standing.dataset}`, "after correcting the files");
  // An invalid file holds up the plan, the push and its own environment, but no other.
  const isMidway = standing.stage === "working" || standing.stage === "certify";
  const others = isMidway ? stepsFor(valid) : [];
  return [correct, ...others.filter(({ command }) => command !== correct.command)];
}

function stepsFor(standing: Position): NextStep[] {
  const { dataset, stage, environments } = standing;
  if (stage === "plan") return [step(`approve plan ${dataset}`, "read the plan, and approve it")];

  const steps: NextStep[] = [];
  if (standing.awaitsPush) steps.push(step(`approve push ${dataset}`, "finish the push"));
  const work = workLeft(standing);
  if (work) steps.push(step(`start ${dataset}`, work));
  const waiting = standing.drafting?.waiting ?? 0;
  if (waiting > 0 && stage !== "push" && stage !== "pinned") {
    steps.push(step(`start ${dataset}`, `after seeing to ${plural(waiting, "waiting brief")}`));
  }
  if (steps.length === 0 && environments.some(({ cases }) => cases === 0)) {
    steps.push(step(`start ${dataset}`, "after giving each environment a case or a new brief"));
  }
  const [conflict] = standing.conflicts;
  if (conflict) {
    const command = `resolve ${dataset} ${shellWord(conflict.case)}`;
    steps.push(step(command, "with the action that is to stand, to settle its conflict"));
  }
  const open = sum(environments.map(({ openDisputes }) => openDisputes));
  if (open > 0) {
    steps.push(step(`disputes ${dataset}`, `read and resolve ${plural(open, "dispute")}`));
  }

  if (standing.waitingEvents) {
    const events = plural(standing.waitingEvents, "event");
    steps.push(step(`labels ${dataset}`, `label ${events} that runs have hit`));
  }
  steps.push(...spotCheckSteps(standing));

  const untested = environments[0]?.unmetGates.find(({ gate }) => gate === "classes");
  if (untested && stage !== "pinned") {
    steps.push(step(`start ${dataset}`, `after adding a case: ${untested.detail}`));
  }

  const audited = environments.filter(({ state }) => state === "audited");
  if (audited.some(({ unmetGates }) => unmetGates.some(({ gate }) => gate === "sanity"))) {
    steps.push(step(`sanity ${dataset}`, "see how the cases can be passed without skill"));
  }
  if (audited.some(lacksRuns)) {
    steps.push(step(`import runs FILE --dataset ${dataset}`, "test the truth with more answers"));
  }
  const uncertified = environments.filter(({ state }) => state !== "certified");
  // It comes first, since a long list of steps is cut short when it is shown.
  if (audited.length > 1 && audited.length === uncertified.length)
    steps.push(certifyAllStep(dataset, audited));
  steps.push(...audited.map((environment) => certifyStep(dataset, environment)));
  if (stage === "push") steps.push(step(`approve push ${dataset}`, "pin, commit, tag and push"));
  if (stage === "pinned") steps.push(step(`report ${dataset}`, "score against the pin"));
  return steps;
}

function spotCheckSteps({ dataset, stage, spotCheck }: Position): NextStep[] {
  const { undecided = 0, toDraw = [], awaitsSeedFrom = [] } = spotCheck ?? {};
  const steps = awaitsSeedFrom.map((signer) =>
    step(`spot-check ${dataset} --supply-seed`, `${signer} supplies the seed of a draw`),
  );
  if (undecided > 0)
    steps.push(step(`disputes ${dataset}`, `read and decide ${plural(undecided, "drawn case")}`));
  for (const { environment, size } of stage === "pinned" ? [] : toDraw) {
    const scope = environment === undefined ? "" : ` --environment ${environment}`;
    const why = `draw ${plural(size, "more case")} to read, for the plan's gate`;
    steps.push(step(`spot-check ${dataset}${scope} --size ${size}`, why));
  }
  return steps;
}

function lacksRuns({ unmetGates, missingRuns }: EnvironmentStanding): boolean {
  return missingRuns === 0 && unmetGates.some(callsForRuns);
}

function gatesToWaive(environments: readonly EnvironmentStanding[]): string {
  const unmet = environments.flatMap(({ unmetGates }) => unmetGates);
  return unique(unmet.map(({ gate }) => gate)).join(",");
}

function certifyAllStep(dataset: string, environments: readonly EnvironmentStanding[]): NextStep {
  const command = `certify ${dataset} --all`;
  const gates = gatesToWaive(environments);
  return gates === ""
    ? step(command, "sign them all, after one reading")
    : step(`${command} --waive ${gates} --reason TEXT`, "or sign them all as they are");
}

function certifyStep(dataset: string, environment: EnvironmentStanding): NextStep {
  const command = `certify ${dataset} --environment ${environment.name}`;
  const gates = gatesToWaive([environment]);
  const who = environment.certifiedBy.length > 0 ? "another maintainer signs" : "sign";
  return gates === ""
    ? step(command, `${who} it`)
    : step(`${command} --waive ${gates} --reason TEXT`, `or ${who} it as it is`);
}
