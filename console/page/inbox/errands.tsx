import type { ReactNode } from "react";
import type { Errand } from "../../../schemas/standing.ts";
import { useChange, useRead } from "../api.ts";
import {
  Badge,
  Button,
  Card,
  Empty,
  FailureNotice,
  Icon,
  links,
  useSession,
  visible,
  type IconName,
  type Tone,
} from "../components/index.ts";

const LOOKS: Record<Errand["kind"], [IconName, Tone]> = {
  files: ["warning", "bad"],
  plan: ["seal", "accent"],
  start: ["pipeline", "accent"],
  briefs: ["warning", "warn"],
  disputes: ["flag", "warn"],
  certify: ["seal", "accent"],
  push: ["seal", "good"],
};

interface Props {
  errands: Errand[];
  /** For a list of several datasets' errands. */
  namesDatasets?: boolean;
}

export function Errands({ errands, namesDatasets = false }: Props): ReactNode {
  const { signer } = useSession();
  const work = useRead("GET /api/revision", {}).data?.work ?? [];
  const isUnderWay = ({ kind, dataset }: Errand): boolean =>
    kind === "start" && work.some((it) => it.dataset === dataset && it.isRunning);
  const waiting = errands.filter((errand) => !isUnderWay(errand));
  const mine = waiting.filter(({ isMine }) => isMine);
  const theirs = waiting.filter(({ isMine }) => !isMine);
  const list = (items: Errand[]): ReactNode => (
    <ul className="errands">
      {items.map((errand) => (
        <ErrandRow
          key={`${errand.dataset}/${errand.kind}/${errand.environment ?? ""}`}
          errand={errand}
          namesDataset={namesDatasets}
        />
      ))}
    </ul>
  );
  return (
    <>
      <Card title="Waiting for you" actions={mine.length > 0 && <Badge>{mine.length}</Badge>} flush>
        {mine.length > 0 ? (
          list(mine)
        ) : (
          <Empty title="Nothing waits for you" icon="check">
            {signer === null
              ? "This console has no key to sign with. Everything can still be read."
              : "Checkpoints and disputes appear here as the pipeline reaches them."}
          </Empty>
        )}
      </Card>
      {theirs.length > 0 && (
        <Card title="Waiting for others" actions={<Badge>{theirs.length}</Badge>} flush>
          {list(theirs)}
        </Card>
      )}
    </>
  );
}

function ErrandRow({ errand, namesDataset }: { errand: Errand; namesDataset: boolean }): ReactNode {
  const [icon, tone] = LOOKS[errand.kind];
  const summary = (
    <>
      <span className={`errand-icon tone-${errand.isMine ? tone : "neutral"}`}>
        <Icon name={icon} />
      </span>
      <span className="errand-text">
        <span className="row">
          <strong>{errand.title}</strong>
          {namesDataset && <Badge>{errand.dataset}</Badge>}
        </span>
        <span className="faint errand-detail">{visible(errand.detail)}</span>
      </span>
    </>
  );
  if (errand.kind === "start") return <StartRow errand={errand}>{summary}</StartRow>;
  return (
    <li>
      <a className="errand" href={linkTo(errand)}>
        {summary}
        <Icon name="right" />
      </a>
    </li>
  );
}

function StartRow({ errand, children }: { errand: Errand; children: ReactNode }): ReactNode {
  const { dataset, isMine } = errand;
  const start = useChange("POST /api/start");
  return (
    <li>
      <div className="errand">
        {children}
        <Button
          kind={isMine ? "primary" : "plain"}
          busy={start.isPending}
          onClick={() => start.mutate({ dataset })}
        >
          Run<span className="unseen"> {dataset}</span>
        </Button>
      </div>
      {start.error && <FailureNotice failure={start.error.failure} />}
    </li>
  );
}

function linkTo({ kind, dataset, environment = "" }: Errand): string {
  switch (kind) {
    case "plan":
      return links.plan(dataset);
    case "disputes":
      return links.disputes(dataset);
    case "certify":
      return links.certificate(dataset, environment);
    case "push":
      return links.push(dataset);
    case "files":
    case "briefs":
    case "start":
      return links.pipeline(dataset);
  }
}
