import type { ReactNode } from "react";
import { describeFingerprint } from "../../../core/dataset/wording.ts";
import { count, runsBehind } from "../../../core/results/charts.ts";
import { plural } from "../../../core/base/values.ts";
import type { CertificateView, SampledCase } from "../../../schemas/console/checkpoints.ts";
import { Card, Empty, Hash, links, PlainText, visible } from "../components/index.ts";
import { CitedEvents } from "../disputes/cited-events.tsx";
import { describeAct } from "../disputes/words.ts";
import { Facts } from "./facts.tsx";
import { Paged } from "./paged.tsx";

type Audit = NonNullable<CertificateView["audit"]>;

export function AuditCards({ view }: { view: CertificateView }): ReactNode {
  const { dataset, audit } = view;
  if (!audit) {
    return (
      <Card title="Audit">
        <Empty title="These files and runs have no audit yet" icon="clock" />
      </Card>
    );
  }
  const samples = [
    ["A sample of undisputed cases. Is each truth right?", audit.sample.filter((it) => !it.pass)],
    ["A sample of passes. Is each deserved?", audit.sample.filter((it) => it.pass)],
  ] as const;
  return (
    <>
      <Coverage view={view} audit={audit} />
      <Resolutions dataset={dataset} audit={audit} />
      {samples.map(
        ([title, cases]) =>
          cases.length > 0 && (
            <Card key={title} title={title} flush>
              <Paged items={cases}>{(it) => <Sampled dataset={dataset} sampled={it} />}</Paged>
            </Card>
          ),
      )}
    </>
  );
}

function Coverage({ view, audit }: { view: CertificateView; audit: Audit }): ReactNode {
  const { coverage, fingerprint, independentVotes, judge, council } = audit;
  const { cases, runs, families, variants } = coverage;
  const tested = `${plural(cases, "case")}, by ${plural(runs, "run")} of ${plural(families.length, "family", "families")}`;
  const votes = runs > 0 ? independentVotes?.toFixed(1) : undefined;
  const seats = council?.seats.map(({ family, model }) => `${family} (${model})`).join(", ");
  const imported = plural(variants.filter(({ hash }) => hash === undefined).length, "variant");
  return (
    <Card title="Audit" flush>
      <div className="card-body">
        <Facts
          rows={[
            ["tested", tested],
            [
              "imported",
              variants.some(({ hash }) => hash === undefined)
                ? `${imported}, not run under this dataset’s conditions`
                : undefined,
            ],
            [
              "remote evidence",
              fingerprint && `${describeFingerprint(fingerprint)}. ${fingerprint.caveat}`,
            ],
            ["votes", votes && `The variants are worth about ${votes} independent votes`],
            ["judge", judge?.name],
            ["judge’s pin", judge && <Hash value={judge.pin} />],
            [
              "council",
              seats ? `${seats}; ${plural(council?.rulings ?? 0, "ruling")}` : "None sat",
            ],
          ]}
        />
      </div>
      {variants.length > 0 && (
        <table className="table">
          <thead>
            <tr>
              <th>Variant</th>
              <th>Family</th>
              <th className="number">Runs</th>
              <th className="number">Fewest rounds</th>
            </tr>
          </thead>
          <tbody>
            {variants.map((variant, at) => (
              <tr key={at}>
                <th scope="row">
                  {visible(variant.name)}
                  {variant.hash === undefined && <small className="faint"> imported</small>}
                </th>
                <td>{visible(variant.family)}</td>
                <td className="number">
                  <a
                    href={links.runs(view.dataset, {
                      ...runsBehind.audit(view.environment, variant.name),
                      recorded: variant.runs,
                    })}
                  >
                    {count(variant.runs)}
                  </a>
                </td>
                <td className="number">{count(variant.rounds)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}

function Resolutions({ dataset, audit }: { dataset: string; audit: Audit }): ReactNode {
  if (audit.resolutions.length === 0) return null;
  return (
    <Card title="Resolutions" flush>
      <Paged items={audit.resolutions}>
        {(resolution) => (
          <>
            <div className="row">
              <a href={links.disputes(dataset, { case: resolution.case })}>
                {visible(resolution.case)}
              </a>
              <strong>{visible(describeAct({ ...resolution, evidence: [] }))}</strong>
              <small className="faint">
                {resolution.decidedBy && `decided by ${visible(resolution.decidedBy)}, signed `}by{" "}
                {resolution.signer}
              </small>
            </div>
            <PlainText text={resolution.reason} />
          </>
        )}
      </Paged>
    </Card>
  );
}

function Sampled({ dataset, sampled }: { dataset: string; sampled: SampledCase }): ReactNode {
  const { case: id, task, described, pass } = sampled;
  const { criteria = [], notes, events = [] } = described ?? {};
  return (
    <>
      <div className="row">
        <h3>{visible(id)}</h3>
        <a
          className="push"
          href={pass ? links.run(dataset, pass.run) : links.disputes(dataset, { case: id })}
        >
          {pass ? `The run of ${visible(pass.variant)}` : "Open the case"}
        </a>
      </div>
      <Facts
        rows={[
          ["task", <PlainText text={task} limit={800} />],
          ...criteria.map(({ criterion, text }) => [
            criteria.length > 1 ? visible(criterion) : "truth",
            <PlainText text={text} />,
          ]),
          ["notes", notes && <PlainText text={notes} />],
          ["events", events.length > 0 && <CitedEvents events={events} />],
          ["reply", pass && <PlainText text={pass.described} limit={800} />],
        ]}
      />
    </>
  );
}
