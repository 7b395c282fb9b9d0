import { useState, type ReactNode } from "react";
import type { Standing } from "../../../schemas/standing.ts";
import { Button, Dialog } from "../components/index.ts";
import { useWork } from "./use-work.ts";

interface Props {
  standing: Standing;
  busy: boolean;
  onConfirm: () => void;
}

/** Offered whenever runs are owed: a command may be making them, unknown to the console. */
export function CancelButton({ standing, busy, onConfirm }: Props): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const { dataset, stage, paused, environments, drafting } = standing;
  const { isRunning } = useWork(dataset);
  const isOwed =
    Boolean(drafting?.pending) ||
    environments.some(({ missingRuns, missingVerdicts }) => missingRuns + missingVerdicts > 0);
  if (!isRunning && (stage === "plan" || paused !== null || !isOwed)) return null;

  function confirm(): void {
    setAsking(false);
    onConfirm();
  }
  const choices = (
    <>
      <Button onClick={() => setAsking(false)}>Keep going</Button>
      <Button kind="danger" onClick={confirm}>
        Cancel the runs
      </Button>
    </>
  );
  return (
    <>
      <Button kind="danger" busy={busy} onClick={() => setAsking(true)}>
        Cancel runs
      </Button>
      {isAsking && (
        <Dialog title={`Cancel ${dataset}?`} onClose={() => setAsking(false)} actions={choices}>
          <p>Runs that have finished are kept. Resuming makes only those that are missing.</p>
        </Dialog>
      )}
    </>
  );
}
