import type { ReactNode } from "react";
import { whyUnpinned } from "../../../core/dataset/wording.ts";
import type { RunVerdict } from "../../../schemas/console/runs.ts";
import type { Departure } from "../../../schemas/verification.ts";
import { Badge, Notice, visible, type IconName, type Tone } from "../components/index.ts";

export const VERDICTS: Record<RunVerdict, { name: string; tone: Tone; icon: IconName }> = {
  passed: { name: "Passed", tone: "good", icon: "check" },
  failed: { name: "Failed", tone: "bad", icon: "cross" },
  unsettled: { name: "Unsettled", tone: "warn", icon: "clock" },
  skipped: { name: "Skipped", tone: "neutral", icon: "ring" },
  fault: { name: "Harness fault", tone: "warn", icon: "warning" },
  uncounted: { name: "Uncounted", tone: "neutral", icon: "ring" },
};

export function VerdictBadge({ verdict }: { verdict: RunVerdict }): ReactNode {
  const { name, tone, icon } = VERDICTS[verdict];
  return (
    <Badge tone={tone} icon={icon}>
      {name}
    </Badge>
  );
}

export function ProvisionalBadge({ departure }: { departure?: Departure }): ReactNode {
  return (
    <Badge tone="warn">
      Provisional{departure && `: changed since version ${departure.version}`}
    </Badge>
  );
}

export function DepartureNotice({ departure }: { departure: Departure | undefined }): ReactNode {
  if (!departure) return null;
  return (
    <Notice tone="warn">Grades are provisional, since {visible(whyUnpinned(departure))}.</Notice>
  );
}
