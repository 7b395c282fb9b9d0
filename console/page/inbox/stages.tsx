import type { ReactNode } from "react";
import { count } from "../../../core/results/charts.ts";
import { plural, sum } from "../../../core/base/values.ts";
import type { Stage, Standing } from "../../../schemas/standing.ts";
import { Badge, Icon, links, type Tone } from "../components/index.ts";
import { useWork } from "./use-work.ts";

const BADGES: Record<Stage, [label: string, Tone]> = {
  plan: ["Plan to approve", "accent"],
  working: ["Work to do", "neutral"],
  certify: ["To certify", "accent"],
  push: ["Push to approve", "accent"],
  pinned: ["Pinned", "good"],
};

export function StageBadge({ standing }: { standing: Standing }): ReactNode {
  const { dataset, stage, paused, awaitsPush, pushFailure, rejections, environments } = standing;
  if (useWork(dataset).isRunning) return <Badge tone="accent">Running</Badge>;
  if (paused) return <Badge tone="warn">{paused === "budget" ? "Over budget" : "Cancelled"}</Badge>;
  if (pushFailure) return <Badge tone="bad">Push failed</Badge>;
  if (awaitsPush) return <Badge tone="warn">Push unfinished</Badge>;
  if (environments.some(({ problems }) => problems.length > 0))
    return <Badge tone="bad">Files to correct</Badge>;
  if (rejections.length > 0) return <Badge tone="warn">Rejected</Badge>;
  const [label, tone] = BADGES[stage];
  return <Badge tone={tone}>{label}</Badge>;
}

interface Step {
  title: string;
  detail: string;
  href: string;
  /** How much of it is done, from 0 to 1. */
  share: number;
  isCurrent: boolean;
}

export function Stages({ standing }: { standing: Standing }): ReactNode {
  return (
    <ol className="stages" aria-label="Stages">
      {stepsOf(standing).map(({ title, detail, href, share, isCurrent }) => (
        <li key={title} className={share === 1 ? "tone-good" : "tone-accent"}>
          <a href={href} aria-current={isCurrent ? "step" : undefined}>
            <strong className="row">
              <Icon name={share === 1 ? "seal" : isCurrent ? "clock" : "ring"} />
              {title}
            </strong>
            <small className="faint truncate">{detail}</small>
            <progress className="bar" value={share} aria-hidden="true" />
          </a>
        </li>
      ))}
    </ol>
  );
}

function stepsOf({ dataset, stage, version, plan, environments, awaitsPush }: Standing): Step[] {
  const all = environments.length;
  const certified = environments.filter(({ state }) => state === "certified").length;
  const audited = certified + environments.filter(({ state }) => state === "audited").length;
  const missing = sum(environments.map(({ missingRuns }) => missingRuns));
  const ofAll = (some: number): string => `${count(some)} of ${plural(all, "environment")}`;
  const isPushed = stage === "pinned" && !awaitsPush;
  return [
    {
      title: "Approve the plan",
      detail: plan.approvedBy === null ? "Not yet signed" : `By ${plan.approvedBy}`,
      href: links.plan(dataset),
      share: Number(plan.approvedBy !== null),
      isCurrent: stage === "plan",
    },
    {
      title: "Draft, run and audit",
      detail: missing > 0 ? `${plural(missing, "run")} to make` : ofAll(audited),
      href: links.runs(dataset),
      share: audited / Math.max(all, 1),
      isCurrent: stage === "working",
    },
    {
      title: "Certify",
      detail: ofAll(certified),
      href: links.checkpoint(dataset),
      share: certified / Math.max(all, 1),
      isCurrent: stage === "certify",
    },
    {
      title: "Pin and push",
      detail: awaitsPush
        ? "Pinned, but not pushed"
        : `Version ${version} is ${isPushed ? "pinned" : "not yet pinned"}`,
      href: links.push(dataset),
      share: Number(isPushed),
      isCurrent: stage === "push" || awaitsPush,
    },
  ];
}
