import type { EnvironmentStanding, ToDo, Standing } from "../../../schemas/standing.ts";
import type { Role } from "../../../schemas/statement.ts";
import { describeProblem } from "../../base/errors.ts";
import { sum } from "../../base/system/collections.ts";
import { plural } from "../../base/system/text.ts";
import { workLeft } from "./next-steps.ts";

export interface Person {
  name: string | null;
  roles: Role[];
}

type Found = Omit<ToDo, "dataset">;

/** What a dataset waits for people to do, most pressing first, and which of it falls to `person`. */
export function toDosOf(standing: Standing, person: Person): ToDo[] {
  return findToDos(standing, person).map((found) => ({ ...found, dataset: standing.dataset }));
}

function findToDos(standing: Standing, person: Person): Found[] {
  const { stage, version, environments, awaitsPush } = standing;
  const isMine = person.roles.includes("maintainer");
  const [problem] = environments.flatMap(({ problems }) => problems);
  if (problem)
    return [
      { kind: "files", title: "Correct the files", detail: describeProblem(problem), isMine },
    ];
  if (stage === "plan") {
    const cases = plural(sum(environments.map((it) => it.cases)), "case");
    const detail = `Version ${version}: ${cases} in ${plural(environments.length, "environment")}`;
    return [{ kind: "plan", title: "Approve the plan", detail, isMine }];
  }

  const found: Found[] = [];
  if (awaitsPush) {
    found.push({
      kind: "push",
      title: "Finish the push",
      detail: "Its commit or push has not succeeded yet",
      isMine,
    });
  }
  const work = workLeft(standing);
  if (work) {
    const title = standing.paused ? "Resume the pipeline" : "Start the pipeline";
    const detail = work.charAt(0).toUpperCase() + work.slice(1);
    found.push({ kind: "start", title, detail, isMine });
  }
  const briefs = standing.drafting?.waiting ?? 0;
  if (briefs > 0 && stage !== "push" && stage !== "pinned") {
    found.push({
      kind: "briefs",
      title: `See to ${plural(briefs, "brief")}`,
      detail: "No case could be drafted unaided",
      isMine,
    });
  }
  if (standing.conflicts.length > 0) {
    found.push({
      kind: "disputes",
      title: `Settle ${plural(standing.conflicts.length, "conflict")}`,
      detail: `Decided differently in two clones: ${standing.conflicts.map((it) => it.case).join(", ")}`,
      isMine: person.roles.length > 0,
    });
  }
  const open = sum(environments.map(({ openDisputes }) => openDisputes));
  if (open > 0) {
    const disputed = environments.filter(({ openDisputes }) => openDisputes > 0);
    found.push({
      kind: "disputes",
      title: `Resolve ${plural(open, "dispute")}`,
      detail: `In ${disputed.map(({ name }) => name).join(", ")}`,
      isMine: person.roles.length > 0,
    });
  }
  found.push(
    ...environments.filter(({ state }) => state === "audited").map((it) => certifyToDo(it, person)),
  );
  if (stage === "push") {
    found.push({
      kind: "push",
      title: "Approve the push",
      detail: `Pin, commit, tag and push version ${version}`,
      isMine,
    });
  }
  return found;
}

function certifyToDo(environment: EnvironmentStanding, person: Person): Found {
  const { name, cases, runs, unmetGates, certifiedBy } = environment;
  const gates = unmetGates.map(({ gate }) => gate).join(", ");
  const facts = [
    `${plural(cases, "case")}, ${plural(runs, "run")}`,
    gates ? `unmet gates: ${gates}` : "every gate is met",
    ...certifiedBy.map((signer) => `signed by ${signer}`),
  ];
  return {
    kind: "certify",
    environment: name,
    title: `Certify ${name}`,
    detail: facts.join("; "),
    isMine: person.roles.includes("maintainer") && !certifiedBy.includes(person.name ?? ""),
  };
}
