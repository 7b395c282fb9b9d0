import { useState, type ReactNode } from "react";
import type { Destination } from "../../../schemas/standing.ts";
import { Button, Dialog, Field, useFilters } from "../components/index.ts";

/** In a dialog, so that nobody signs with a branch typed in that the preview has not followed. */
export function DestinationForm({ destination }: { destination: Destination }): ReactNode {
  const [, changeFilters] = useFilters();
  const [typed, setTyped] = useState<Destination>();
  const close = (): void => setTyped(undefined);
  function apply(): void {
    changeFilters({ branch: typed?.branch?.trim(), remote: typed?.remote?.trim() });
    close();
  }
  const field = (name: keyof Destination): ReactNode => (
    <input
      spellCheck={false}
      value={typed?.[name] ?? ""}
      onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
      onKeyDown={(event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        apply();
      }}
    />
  );
  return (
    <>
      <Button onClick={() => setTyped(destination)}>Another branch or remote…</Button>
      {typed && (
        <Dialog
          title="Where it goes"
          onClose={close}
          actions={
            <Button kind="primary" onClick={apply}>
              Preview
            </Button>
          }
        >
          <Field
            label="Review branch"
            hint="Leave it empty for the current branch, or that of an earlier try."
          >
            {field("branch")}
          </Field>
          <Field label="Remote" hint="Leave it empty for the usual one, or that of an earlier try.">
            {field("remote")}
          </Field>
        </Dialog>
      )}
    </>
  );
}
