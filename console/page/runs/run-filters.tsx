import { useRef, type ReactNode } from "react";
import { count, SPLIT_TITLES } from "../../../core/results/charts.ts";
import { sum } from "../../../core/base/values.ts";
import type { OutputOf } from "../../../schemas/console/routes.ts";
import type { RunFilter, RunVerdict } from "../../../schemas/console/runs.ts";
import { Button, Icon, useFilters, useHotkeys, visible } from "../components/index.ts";
import { KINDS } from "./run-filter.ts";
import { VERDICTS } from "./verdict.tsx";

const ANY_ANSWER: RunFilter = { criterion: undefined, answer: undefined };

interface Props {
  filter: RunFilter;
  list: OutputOf<"GET /api/runs">;
}

export function RunFilters({ filter, list }: Props): ReactNode {
  const [, changeFilters] = useFilters();
  const search = useRef<HTMLInputElement>(null);
  useHotkeys({ "/": () => search.current?.select(), Escape: () => search.current?.blur() });
  const change = (changes: RunFilter): void =>
    changeFilters({ ...changes, offset: undefined, recorded: undefined });
  const choice = (name: "environment" | "variant", options: string[]): ReactNode => (
    <select
      aria-label={name}
      value={filter[name] ?? ""}
      onChange={({ target }) => change({ [name]: target.value })}
    >
      <option value="">Every {name}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
  const runsOf = (one: RunVerdict): number => list.verdicts[one] + list.heldBack.verdicts[one];
  const verdicts = (Object.keys(VERDICTS) as RunVerdict[]).filter(
    (one) => runsOf(one) > 0 || one === filter.verdict,
  );
  const total = sum(verdicts.map(runsOf));
  return (
    <div className="row run-filters">
      <input
        ref={search}
        type="search"
        aria-label="Case"
        placeholder="Find a case ( / )"
        value={filter.case ?? ""}
        onChange={({ target }) => change({ case: target.value, ...ANY_ANSWER })}
      />
      {choice("environment", list.environments)}
      {choice("variant", list.variants)}
      {narrowings(filter, list).map(([label, removal]) => (
        <Button key={label} title="Remove this filter" onClick={() => change(removal)}>
          <span className="truncate">{visible(label)}</span>
          <Icon name="cross" size={12} />
        </Button>
      ))}
      <div className="row push" role="group" aria-label="Verdict">
        <Button aria-pressed={!filter.verdict} onClick={() => change({ verdict: undefined })}>
          All <span className="faint">{count(total)}</span>
        </Button>
        {verdicts.map((verdict) => (
          <Button
            key={verdict}
            aria-pressed={verdict === filter.verdict}
            onClick={() => change({ verdict })}
          >
            {VERDICTS[verdict].name} <span className="faint">{count(runsOf(verdict))}</span>
          </Button>
        ))}
      </div>
    </div>
  );
}

/** The filters that only a link sets, each with the change that removes it. */
function narrowings(
  { by, value = "", only, reason, answer, criterion = "" }: RunFilter,
  list: Props["list"],
): [label: string, removal: RunFilter][] {
  const all: [string | undefined, RunFilter][] = [
    [by && `${SPLIT_TITLES[by]}: ${value}`, { by: undefined, value: undefined }],
    [only && KINDS[only], { only: undefined }],
    [reason && `Reason: ${reason}`, { reason: undefined }],
    [answer && `${criterion}: ${list.answer ?? "an earlier answer"}`, ANY_ANSWER],
  ];
  return all.flatMap(([label, removal]) => (label ? [[label, removal]] : []));
}
