import type { ReactNode } from "react";
import type { Standing } from "../../../schemas/standing.ts";
import { useRead } from "../api.ts";
import { Icon, links } from "../components/index.ts";

interface Step {
  label: string;
  href: string;
  isPassed: boolean;
}

export function stepsOf({ dataset, plan, environments, stage, awaitsPush }: Standing): Step[] {
  return [
    { label: "Plan", href: links.plan(dataset), isPassed: plan.approvedBy !== null },
    ...environments.map(({ name, state }) => ({
      label: `Certify ${name}`,
      href: links.certificate(dataset, name),
      isPassed: state === "certified",
    })),
    { label: "Push", href: links.push(dataset), isPassed: stage === "pinned" && !awaitsPush },
  ];
}

export function Steps({ dataset }: { dataset: string }): ReactNode {
  const standing = useRead("GET /api/pipeline", { dataset }).data?.standing;
  const isHere = (href: string): boolean =>
    location.hash === href || location.hash.startsWith(`${href}?`);
  return (
    <nav className="checkpoint-steps" aria-label="Checkpoints">
      {standing &&
        stepsOf(standing).map(({ label, href, isPassed }) => (
          <a key={href} href={href} aria-current={isHere(href) ? "page" : undefined}>
            <span
              className={isPassed ? "is-passed" : undefined}
              role="img"
              aria-label={isPassed ? "Passed:" : "Not passed:"}
            >
              <Icon name={isPassed ? "seal" : "ring"} />
            </span>
            {label}
          </a>
        ))}
    </nav>
  );
}
