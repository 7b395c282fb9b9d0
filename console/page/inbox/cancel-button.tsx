import { useState, type ReactNode } from "react";
import { Button, Dialog } from "../components/index.ts";

interface Props {
  dataset: string;
  isElsewhere: boolean;
  busy: boolean;
  onConfirm: () => void;
}

export function CancelButton({ dataset, isElsewhere, busy, onConfirm }: Props): ReactNode {
  const [isAsking, setAsking] = useState(false);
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
        Cancel runs<span className="unseen"> of {dataset}</span>
      </Button>
      {isAsking && (
        <Dialog title={`Cancel ${dataset}?`} onClose={() => setAsking(false)} actions={choices}>
          {isElsewhere && <p>This stops work that was started outside this console.</p>}
          <p>Runs that have finished are kept. Resuming makes only those that are missing.</p>
        </Dialog>
      )}
    </>
  );
}
