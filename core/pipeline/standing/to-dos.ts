import type {
  EnvironmentStanding,
  Standing,
  StandingRejection,
  ToDo,
} from "../../../schemas/standing.ts";
import type { Role } from "../../../schemas/statement.ts";
import { describeProblem } from "../../base/errors.ts";
import { groupBy, plural, sum } from "../../base/values.ts";
import { gateName } from "../../dataset/wording.ts";
import { withoutInvalid, workLeft } from "./work-left.ts";

export interface Person {
  name: string | null;
  roles: Role[];
}

type Found = Omit<ToDo, "dataset" | "isMine">;

/** What a dataset waits for people to do, most pressing first, and which of it falls to `person`. */
export function toDosOf(standing: Standing, person: Person): ToDo[] {
  const valid = withoutInvalid(standing);
  const rejections = rejectionToDos(standing.rejections);
  const isRejected = ({ kind, environment }: Found): boolean =>
    rejections.some((it) => it.checkpoint === kind && it.environment === environment);
  const found = [
    ...standing.environments.flatMap(fileToDos),
    ...rejections,
    ...(standing.stage === "plan"
      ? []
      : [...workToDos(valid), ...disputeToDos(valid), ...spotCheckToDos(valid)]),
    ...checkpointToDos(standing).filter((it) => !isRejected(it)),
  ];
  const { dataset } = standing;
  return found.map((it) => ({ ...it, dataset, isMine: fallsTo(person, it, standing) }));
}

/** Auditors decide disputes too. All else falls to maintainers, who sign each certificate once. */
function fallsTo(
  { name, roles }: Person,
  found: Found,
  { environments, spotCheck }: Standing,
): boolean {
  if (found.spotCheck === "seed") return spotCheck?.awaitsSeedFrom.includes(name ?? "") ?? false;
  if (found.kind === "disputes") return roles.length > 0;
  const certified = environments.find((it) => it.name === found.environment)?.certifiedBy ?? [];
  return (
    roles.includes("maintainer") && !(found.kind === "certify" && certified.includes(name ?? ""))
  );
}

function fileToDos({ name, problems: [first, ...others] }: EnvironmentStanding): Found[] {
  if (!first) return [];
  const more = others.length > 0 ? ` (and ${plural(others.length, "more problem")})` : "";
  const detail = describeProblem(first) + more;
  return [{ kind: "files", environment: name, title: `Correct the files of ${name}`, detail }];
}

function rejectionToDos(rejections: StandingRejection[]): Found[] {
  const bySubject = groupBy(rejections, (it) => `${it.checkpoint}/${it.environment ?? ""}`);
  return [...bySubject.values()].flatMap((group) => {
    if (!group[0]) return [];
    const { checkpoint, environment } = group[0];
    const title = `Answer the rejection of ${environment ?? `the ${checkpoint}`}`;
    const detail = group.map(({ signer, reason }) => `${signer}: ${reason}`).join("\n");
    return { kind: "rejection", checkpoint, environment, title, detail };
  });
}

function workToDos(standing: Standing): Found[] {
  const { stage, awaitsPush, pushFailure, paused, drafting } = standing;
  const found: Found[] = [];
  if (awaitsPush) {
    const detail = pushFailure?.message ?? "Its commit or push has not succeeded yet";
    found.push({ kind: "push", title: pushFailure ? "Retry the push" : "Finish the push", detail });
  }
  const work = workLeft(standing);
  if (work) {
    const title = paused ? "Resume the pipeline" : "Start the pipeline";
    found.push({ kind: "start", title, detail: work.charAt(0).toUpperCase() + work.slice(1) });
  }
  if (drafting?.waiting && stage !== "push" && stage !== "pinned") {
    const title = `See to ${plural(drafting.waiting, "brief")}`;
    found.push({ kind: "briefs", title, detail: "No case could be drafted unaided" });
  }
  return found;
}

function disputeToDos(standing: Standing): Found[] {
  const { conflicts, environments, waitingEvents = 0 } = standing;
  const disputed = environments.filter(({ openDisputes }) => openDisputes > 0);
  const toDo = (verb: string, count: number, noun: string, detail: string): Found[] =>
    count > 0 ? [{ kind: "disputes", title: `${verb} ${plural(count, noun)}`, detail }] : [];
  const clashing = conflicts.map((it) => it.case).join(", ");
  const open = sum(disputed.map(({ openDisputes }) => openDisputes));
  return [
    ...toDo(
      "Settle",
      conflicts.length,
      "conflict",
      `Decided differently in two clones: ${clashing}`,
    ),
    ...toDo("Resolve", open, "dispute", `In ${disputed.map(({ name }) => name).join(", ")}`),
    ...toDo("Label", waitingEvents, "event", "Runs have hit them, and are unsettled until then"),
  ];
}

function spotCheckToDos({ stage, spotCheck }: Standing): Found[] {
  const { undecided = 0, toDraw = [], awaitsSeedFrom = [] } = spotCheck ?? {};
  const found: Found[] = [];
  const add = (part: Found["spotCheck"], title: string, detail: string): void => {
    found.push({ kind: "disputes", spotCheck: part, title, detail });
  };
  if (undecided > 0)
    add("decide", `Decide ${plural(undecided, "drawn case")}`, "Each counts as wrong until then");
  if (awaitsSeedFrom.length > 0)
    add("seed", "Supply the seed of a draw", `It waits for ${awaitsSeedFrom.join(", ")}`);
  const size = stage === "pinned" ? 0 : sum(toDraw.map((it) => it.size));
  if (size > 0) add("draw", `Draw ${plural(size, "case")} to read`, "The plan's gate asks for it");
  return found;
}

/** An invalid file holds up the plan, the push and its own environment, but no other. */
function checkpointToDos({ stage, version, environments }: Standing): Found[] {
  if (stage !== "plan" && stage !== "push")
    return environments.filter(({ state }) => state === "audited").map(certifyToDo);
  if (environments.some(({ problems }) => problems.length > 0)) return [];
  if (stage === "push") {
    const detail = `Pin, commit, tag and push version ${version}`;
    return [{ kind: "push", title: "Approve the push", detail }];
  }
  const cases = plural(sum(environments.map((it) => it.cases)), "case");
  const detail = `Version ${version}: ${cases} in ${plural(environments.length, "environment")}`;
  return [{ kind: "plan", title: "Approve the plan", detail }];
}

function certifyToDo({ name, cases, runs, unmetGates, certifiedBy }: EnvironmentStanding): Found {
  const gates = unmetGates.map(({ gate }) => gateName(gate)).join(", ");
  const facts = [
    `${plural(cases, "case")}, ${plural(runs, "run")}`,
    gates ? `unmet gates: ${gates}` : "every gate is met",
    ...certifiedBy.map((signer) => `signed by ${signer}`),
  ];
  return { kind: "certify", environment: name, title: `Certify ${name}`, detail: facts.join("; ") };
}
