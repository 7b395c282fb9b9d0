import type { PendingWork } from "../../../schemas/pipeline.ts";
import { isPending } from "../../audit/drafting/standing.ts";
import { sha256 } from "../../base/system/hash.ts";
import type { Facts } from "./facts.ts";
import { deriveStanding } from "./standing.ts";

export function pendingWorkOf(facts: Facts): PendingWork {
  const { stage, plan, environments } = deriveStanding(facts);
  const { agents, cancellations } = facts.backlog;
  const variants = agents.map(({ variant: { name, hash } }) => ({ name, hash }));
  const terms = { variants, rounds: facts.dataset.plan.rounds, cancellations: cancellations.count };
  const judging = facts.judge && {
    pin: facts.judge.pin ?? null,
    cancellations: cancellations.count,
  };
  const council =
    facts.council.kind === "ready" ? { cancellations: cancellations.count } : undefined;
  const toDraft = environments.filter(({ briefs }) => briefs.some(isPending));
  const drafts = (cancellations.inForce ? [] : toDraft).map(({ name, hash }) => ({
    environment: name,
    key: sha256(JSON.stringify([plan.hash, hash, name, facts.drafting.drafter?.key])),
    needsRuns: false,
    needsDraft: true,
  }));
  const unfinished = environments
    .filter((environment) => !toDraft.includes(environment))
    .filter(({ needsAudit, missingRuns, missingVerdicts, awaitsCouncil }) =>
      missingRuns + missingVerdicts > 0
        ? !cancellations.inForce
        : needsAudit || (awaitsCouncil && !cancellations.inForce),
    )
    .map(({ name, hash, missingRuns }) => ({
      environment: name,
      key: sha256(JSON.stringify([plan.hash, hash, name, terms, judging])),
      needsRuns: missingRuns > 0,
    }));
  return { stage, terms, judging, council, unfinished: [...drafts, ...unfinished] };
}
