import type { ReactNode } from "react";
import { count, runsBehind } from "../../../core/results/charts.ts";
import type { Overview } from "../../../schemas/console/pipeline.ts";
import type { EnvironmentStanding } from "../../../schemas/standing.ts";
import { Badge, Empty, links, visible, type IconName, type Tone } from "../components/index.ts";

type State = EnvironmentStanding["state"] | "invalid" | "rejected";

const STATES: Record<State, [label: string, Tone, IconName]> = {
  draft: ["Draft", "neutral", "ring"],
  audited: ["Audited", "accent", "check"],
  certified: ["Certified", "good", "seal"],
  void: ["Void", "bad", "warning"],
  invalid: ["Invalid", "bad", "warning"],
  rejected: ["Rejected", "warn", "cross"],
};

interface Props {
  overview: Overview;
  limit?: number;
}

export function EnvironmentTable({ overview: { standing, remarks }, limit }: Props): ReactNode {
  const { dataset, environments, rejections } = standing;
  if (environments.length === 0) return <Empty title="No environments yet" icon="pipeline" />;
  return (
    <div className="scrolls">
      <table className="table environment-table">
        <thead>
          <tr>
            <th>Environment</th>
            <th>State</th>
            <th className="number">Cases</th>
            <th className="number">Audited runs</th>
            <th className="number">Open disputes</th>
            <th>Note</th>
          </tr>
        </thead>
        <tbody>
          {environments.slice(0, limit).map((it) => (
            <Row
              key={it.name}
              dataset={dataset}
              environment={it}
              remark={remarks[it.name] ?? ""}
              isRejected={rejections.some(({ environment }) => environment === it.name)}
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface RowProps {
  dataset: string;
  environment: EnvironmentStanding;
  remark: string;
  isRejected: boolean;
}

function Row({ dataset, environment, remark, isRejected }: RowProps): ReactNode {
  const { name, state, cases, runs, openDisputes, problems } = environment;
  const [label, tone, icon] =
    STATES[problems.length > 0 ? "invalid" : isRejected ? "rejected" : state];
  return (
    <tr>
      <th scope="row">
        <a href={links.certificate(dataset, name)}>{name}</a>
      </th>
      <td>
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
      </td>
      <td className="number">{count(cases)}</td>
      <Tally
        number={runs}
        href={links.runs(dataset, { ...runsBehind.audit(name), recorded: runs })}
      />
      <Tally number={openDisputes} href={links.disputes(dataset, { environment: name })} />
      <td className="faint">{visible(remark)}</td>
    </tr>
  );
}

function Tally({ number, href }: { number: number; href: string }): ReactNode {
  return <td className="number faint">{number > 0 ? <a href={href}>{count(number)}</a> : 0}</td>;
}
