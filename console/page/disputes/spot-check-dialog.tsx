import { useState, type ReactNode } from "react";
import { describeWrongTruths } from "../../../core/dataset/wording.ts";
import type { DrawRequest } from "../../../schemas/console/disputes.ts";
import type { OutputOf } from "../../../schemas/console/routes.ts";
import type { SpotCheckPreview, SpotCheckProgress } from "../../../schemas/spot-check.ts";
import { useChange, useRead } from "../api.ts";
import {
  Button,
  Dialog,
  FailureNotice,
  Field,
  go,
  Hash,
  links,
  Notice,
  useSession,
} from "../components/index.ts";
import { useSettled } from "./use-settled.ts";
import { When } from "./when.tsx";
import { counted } from "./words.ts";

const USUAL_SIZE = 200;

interface Props {
  dataset: string;
  progress: OutputOf<"GET /api/spot-check">;
  onClose: () => void;
}

/** The draws so far, and a new one to sign, or the seed that one asks of this signer. */
export function SpotCheckDialog({ dataset, progress, onClose }: Props): ReactNode {
  const { signer, cannotSign } = useSession();
  const {
    toDraw: [needed],
    openDisputes,
  } = progress;
  const [entries, setEntries] = useState<Entries>({
    size: String(needed?.size ?? USUAL_SIZE),
    environment: needed?.environment ?? "",
    seedFrom: "",
  });
  const suppliesSeed = signer !== null && progress.awaitsSeedFrom.includes(signer);
  const request = suppliesSeed ? { dataset, supplySeed: true } : requestOf(dataset, entries);
  const draw = useChange("POST /api/spot-check/draw");
  const isReady = useSettled(request) && !cannotSign && !draw.isSuccess;
  const read = useRead("POST /api/spot-check/preview", request, { enabled: isReady });
  const shown = isReady && !read.error ? read.data : undefined;
  const failure = cannotSign ?? (isReady ? read.error?.failure : undefined) ?? draw.error?.failure;
  const canSign = shown && (shown.size > 0 || shown.earlierDraws === 0 || suppliesSeed);

  function sign(): void {
    if (!shown) return;
    draw.mutate(
      { ...request, shown },
      {
        onSuccess: ({ cases }) =>
          cases.length > 0 ? go(links.disputes(dataset, { kind: "spot-check" })) : onClose(),
      },
    );
  }
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button kind="primary" busy={draw.isPending} disabled={!canSign} onClick={sign}>
        {suppliesSeed ? "Sign the seed" : "Sign the draw"}
      </Button>
    </>
  );
  return (
    <Dialog title="Spot check" onClose={onClose} actions={actions}>
      <SoFar progress={progress} />
      {!suppliesSeed && <DrawFields {...{ progress, entries, setEntries }} />}
      {!suppliesSeed && openDisputes > 0 && (
        <Notice tone="warn">
          {counted(openDisputes, "dispute is", "disputes are")} still open. Resolve them first, so
          that wrong keys that the audit has found are not held against the sample.
        </Notice>
      )}
      {failure && <FailureNotice failure={failure} />}
      {shown && <Draw shown={shown} />}
    </Dialog>
  );
}

type Entries = Record<"size" | "environment" | "seedFrom", string>;

function requestOf(dataset: string, { size, environment, seedFrom }: Entries): DrawRequest {
  return {
    dataset,
    size: Number(size),
    environment: environment || undefined,
    seedFrom: seedFrom || undefined,
  };
}

function SoFar({ progress }: { progress: SpotCheckProgress }): ReactNode {
  const { bound, gate, toDraw, environments, draws } = progress;
  const needs = toDraw.map(
    ({ environment, size }) =>
      `${counted(size, "more case")}${environment ? ` from ${environment}` : ""}`,
  );
  return (
    <div className="stack tight">
      <p>
        {bound
          ? describeWrongTruths(bound, "the dataset’s truths")
          : "No audit finds a wrong key that the models share. Read a random sample to bound how many are left."}
      </p>
      {environments.length > 1 &&
        environments.map(
          ({ name, bound: own }) =>
            own && <small key={name}>{describeWrongTruths(own, `the truths of ${name}`)}</small>,
        )}
      {gate && (
        <p>
          The plan allows {Number((100 * gate.limit).toPrecision(12))}%
          {gate.isMet ? ", which this meets." : "."}
          {needs.length > 0 &&
            ` For that, draw ${needs.join(" and ")}, or more if you expect any to be wrong.`}
        </p>
      )}
      {draws.map(({ signer, signedAt, size, seedFrom, environments: from }, index) => (
        <small key={index} className="faint">
          {signer} drew {counted(size, "case")} from {from.join(", ")} on <When time={signedAt} />
          {seedFrom && `, leaving the seed to ${seedFrom}`}.
        </small>
      ))}
    </div>
  );
}

interface FieldsProps extends Pick<Props, "progress"> {
  entries: Entries;
  setEntries: (entries: Entries) => void;
}

function DrawFields({
  progress: { environments, others },
  entries,
  setEntries,
}: FieldsProps): ReactNode {
  const bound = (name: keyof Entries): object => ({
    value: entries[name],
    onChange: ({ target }: { target: { value: string } }) =>
      setEntries({ ...entries, [name]: target.value }),
  });
  return (
    <>
      <Field label="Cases to draw">
        <input type="number" min={1} {...bound("size")} />
      </Field>
      {environments.length > 1 && (
        <Field label="From" hint="One draw from all of them gives the dataset its lowest bound.">
          <select {...bound("environment")}>
            <option value="">All environments</option>
            {environments.map(({ name, unread }) => (
              <option key={name} value={name}>
                {name} ({counted(unread, "case")} left)
              </option>
            ))}
          </select>
        </Field>
      )}
      {others.length > 0 && (
        <Field
          label="Seed"
          hint="A second signer’s seed shows that no draw was tried and thrown away."
        >
          <select {...bound("seedFrom")}>
            <option value="">Made now, by this console</option>
            {others.map((name) => (
              <option key={name} value={name}>
                From {name}
              </option>
            ))}
          </select>
        </Field>
      )}
    </>
  );
}

function Draw({ shown }: { shown: SpotCheckPreview }): ReactNode {
  const { hash, size, population, earlierDraws, seedFrom, drawnBy } = shown;
  if (population === 0) {
    return (
      <Notice title="Every case is decided or drawn already">
        {earlierDraws === 0 && "Signing puts on record that a person has read them all."}
      </Notice>
    );
  }
  const what = `${size.toLocaleString("en")} of the ${counted(population, "case")} that nobody has decided or drawn`;
  return (
    <Notice
      tone="accent"
      title={drawnBy ? `Your seed completes ${drawnBy}’s draw of ${what}` : `This draws ${what}`}
    >
      <p>
        Once signed, the draw counts for good, and each of its cases counts as wrong until it is
        decided.
        {earlierDraws > 0 &&
          ` It follows ${counted(earlierDraws, "draw")}, and spends half of what is left of the 5% chance of error.`}
        {seedFrom && !drawnBy && ` Commit and push it, so that ${seedFrom} can supply the seed.`}
      </p>
      <Hash value={hash} />
    </Notice>
  );
}
