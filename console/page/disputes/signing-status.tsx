import type { ReactNode } from "react";
import { Badge, Button, FailureNotice, links, useFilters } from "../components/index.ts";
import type { Attempt, Signing } from "./use-signing.ts";
import { counted } from "./words.ts";

export function SigningStatus({ attempts }: { attempts: Attempt[] }): ReactNode {
  const pending = attempts.find(({ isPending }) => isPending);
  const last = attempts.at(-1);
  return (
    <div className="row faint signing-status" role="status">
      {pending ? (
        <>
          <span className="spinner" /> Signing {pending.case}…
        </>
      ) : (
        last?.resolved && (
          <Badge tone="good" icon="seal">
            {last.resolved.resolutions.length === 0
              ? `${last.case} was already resolved so`
              : `Signed ${last.case} · ${counted(last.resolved.flips.length, "flip")}`}
          </Badge>
        )
      )}
    </div>
  );
}

interface Props {
  dataset: string;
  signing: Signing;
  /** The case on the screen, which shows its own. */
  except: string | undefined;
}

/** A refusal arrives after the person has moved on, so it stays until they deal with it. */
export function Refusals({ dataset, signing, except }: Props): ReactNode {
  const [filters] = useFilters();
  return signing.attempts.map(
    ({ case: id, failure }) =>
      failure &&
      id !== except && (
        <FailureNotice
          key={id}
          title={`${id} was not signed. Your draft is kept.`}
          failure={failure}
          actions={
            <>
              <a className="button" href={links.disputes(dataset, { ...filters, case: id })}>
                Go back to it
              </a>
              <Button kind="quiet" onClick={() => signing.forget(id)}>
                Dismiss
              </Button>
            </>
          }
        />
      ),
  );
}
