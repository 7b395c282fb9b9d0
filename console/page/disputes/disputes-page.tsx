import { useState, type ReactNode } from "react";
import { useRead } from "../api.ts";
import {
  Button,
  Kbd,
  links,
  Loaded,
  Loading,
  Notice,
  useFilters,
  useHotkeys,
} from "../components/index.ts";
import { CaseScreen } from "./case-screen.tsx";
import { EmptyQueue } from "./empty-queue.tsx";
import { KeysHelp } from "./keys-help.tsx";
import { QueueFilterBar } from "./queue-filter-bar.tsx";
import { QueueList } from "./queue-list.tsx";
import { LeftUnsigned, Refusals, SigningStatus } from "./signing-status.tsx";
import { SpotCheckBar } from "./spot-check-bar.tsx";
import { SpotCheckDialog } from "./spot-check-dialog.tsx";
import { useQueue, type Queue } from "./use-queue.ts";
import { useLeftUnsigned, useSigning, type Signing } from "./use-signing.ts";
import "./disputes.css";
import "./case.css";
import "./decision.css";

export function DisputesPage({ dataset }: { dataset: string }): ReactNode {
  const queue = useQueue(dataset);
  const signing = useSigning(dataset);
  const left = useLeftUnsigned().filter((one) => one.dataset === dataset);
  const [filters, changeFilters] = useFilters();
  const spotCheck = useRead("GET /api/spot-check", { dataset }).data;
  const [showsHelp, setShowsHelp] = useState(false);
  useHotkeys({
    j: () => queue.step(1),
    k: () => queue.step(-1),
    "?": () => setShowsHelp(true),
  });
  const { read, selected } = queue;
  return (
    <div className="disputes">
      <title>{`Disputes · ${dataset} · groundseal`}</title>
      <header>
        <h1>Disputes</h1>
        <QueueFilterBar queue={read.data} />
        <div className="row push">
          <SigningStatus attempts={signing.attempts} />
          <Button disabled={!spotCheck} onClick={() => changeFilters({ draw: "new" })}>
            Spot check…
          </Button>
          <Button kind="quiet" onClick={() => setShowsHelp(true)}>
            Keys <Kbd>?</Kbd>
          </Button>
        </div>
      </header>
      <LeftOut dataset={dataset} invalid={read.data?.invalid ?? []} />
      {spotCheck && <SpotCheckBar dataset={dataset} progress={spotCheck} />}
      <LeftUnsigned cases={left} />
      <Refusals
        attempts={signing.attempts.filter(({ decided }) => decided.case !== selected)}
        filters={filters}
      />
      <div className="disputes-panes">
        <Loaded read={read}>
          {(page) =>
            page.total === 0 && selected === undefined ? (
              <EmptyQueue dataset={dataset} queue={page} />
            ) : (
              <>
                <QueueList dataset={dataset} page={page} queue={queue} signing={signing} />
                {selected === undefined ? (
                  <Loading />
                ) : (
                  <OpenCase key={selected} id={selected} {...{ dataset, queue, signing }} />
                )}
              </>
            )
          }
        </Loaded>
      </div>
      {filters.draw && spotCheck && (
        <SpotCheckDialog
          {...{ dataset, progress: spotCheck }}
          onClose={() => changeFilters({ draw: undefined })}
        />
      )}
      {showsHelp && <KeysHelp onClose={() => setShowsHelp(false)} />}
    </div>
  );
}

function LeftOut({ dataset, invalid }: { dataset: string; invalid: string[] }): ReactNode {
  if (invalid.length === 0) return null;
  const see = (
    <a className="button" href={links.pipeline(dataset)}>
      See the problems
    </a>
  );
  return (
    <Notice tone="warn" actions={see}>
      The disputes of {invalid.join(", ")} are left out until the files are corrected.
    </Notice>
  );
}

interface Props {
  dataset: string;
  id: string;
  queue: Queue;
  signing: Signing;
}

function OpenCase({ dataset, id, queue, signing }: Props): ReactNode {
  const read = useRead("GET /api/disputes/case", { dataset, case: id });
  const pending = signing.attempts.flatMap(({ state, decided }) =>
    state === "pending" ? decided.case : [],
  );
  return (
    <div className="dispute">
      <Loaded read={read}>
        {(review) => (
          <CaseScreen {...{ dataset, review, signing }} onDone={() => queue.advance(pending)} />
        )}
      </Loaded>
    </div>
  );
}
