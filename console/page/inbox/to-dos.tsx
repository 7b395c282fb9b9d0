import type { ReactNode } from "react";
import type { ToDo } from "../../../schemas/standing.ts";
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

const LOOKS: Record<ToDo["kind"], [IconName, Tone]> = {
  files: ["warning", "bad"],
  plan: ["seal", "accent"],
  start: ["pipeline", "accent"],
  briefs: ["warning", "warn"],
  disputes: ["flag", "warn"],
  certify: ["seal", "accent"],
  push: ["seal", "accent"],
  rejection: ["cross", "warn"],
};

interface Props {
  toDos: ToDo[];
  /** For a list of several datasets' to-dos. */
  namesDatasets?: boolean;
}

export function ToDos({ toDos, namesDatasets = false }: Props): ReactNode {
  const { signer } = useSession();
  const work = useRead("GET /api/revision", {}).data?.work ?? [];
  const isUnderWay = ({ kind, dataset }: ToDo): boolean =>
    kind === "start" && work.some((it) => it.dataset === dataset && it.isRunning);
  const waiting = toDos.filter((toDo) => !isUnderWay(toDo));
  const mine = waiting.filter(({ isMine }) => isMine);
  const theirs = waiting.filter(({ isMine }) => !isMine);
  const list = (items: ToDo[]): ReactNode => (
    <ul className="to-dos">
      {items.map((toDo) => (
        <ToDoRow
          key={`${toDo.dataset}/${toDo.kind}/${toDo.title}`}
          toDo={toDo}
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

function ToDoRow({ toDo, namesDataset }: { toDo: ToDo; namesDataset: boolean }): ReactNode {
  const [icon, tone] = LOOKS[toDo.kind];
  const summary = (
    <>
      <span className={`to-do-icon tone-${toDo.isMine ? tone : "neutral"}`}>
        <Icon name={icon} />
      </span>
      <span className="to-do-text">
        <span className="row">
          <strong>{toDo.title}</strong>
          {namesDataset && <Badge>{toDo.dataset}</Badge>}
        </span>
        <span className="faint to-do-detail">{visible(toDo.detail)}</span>
      </span>
    </>
  );
  if (toDo.kind === "start" && toDo.isMine) return <StartRow toDo={toDo}>{summary}</StartRow>;
  return (
    <li>
      <a className="to-do" href={linkTo(toDo)}>
        {summary}
        <Icon name="right" />
      </a>
    </li>
  );
}

function StartRow({ toDo, children }: { toDo: ToDo; children: ReactNode }): ReactNode {
  const { dataset } = toDo;
  const start = useChange("POST /api/start");
  return (
    <li>
      <div className="to-do">
        {children}
        <Button kind="primary" busy={start.isPending} onClick={() => start.mutate({ dataset })}>
          Run<span className="unseen"> {dataset}</span>
        </Button>
      </div>
      {start.error && <FailureNotice failure={start.error.failure} />}
    </li>
  );
}

function linkTo({ kind, dataset, checkpoint, spotCheck, environment = "" }: ToDo): string {
  switch (checkpoint ?? kind) {
    case "plan":
      return links.plan(dataset);
    case "disputes":
      if (spotCheck === "decide") return links.disputes(dataset, { kind: "spot-check" });
      return links.disputes(dataset, spotCheck && { draw: "new" });
    case "certify":
      return links.certificate(dataset, environment);
    case "push":
      return links.push(dataset);
    case "files":
    case "briefs":
    case "rejection":
    case "start":
      return links.pipeline(dataset);
  }
}
