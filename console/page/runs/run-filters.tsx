import { useRef, type ReactNode } from "react";
import { count, SPLIT_TITLES } from "../../../core/results/charts.ts";
import { sum } from "../../../core/base/values.ts";
import type { OutputOf } from "../../../schemas/console/routes.ts";
import type { RunFilter, RunVerdict } from "../../../schemas/console/runs.ts";
import { Button, Icon, useFilters, useHotkeys } from "../components/index.ts";
import { VERDICTS } from "./verdict.tsx";

interface Props {
  filter: RunFilter;
  list: OutputOf<"GET /api/runs">;
}

export function RunFilters({ filter, list }: Props): ReactNode {
  const [, changeFilters] = useFilters();
  const search = useRef<HTMLInputElement>(null);
  useHotkeys({ "/": () => search.current?.select(), Escape: () => search.current?.blur() });
  const change = (changes: RunFilter): void => changeFilters({ ...changes, offset: undefined });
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
  const verdicts = (Object.keys(VERDICTS) as RunVerdict[]).filter(
    (one) => list.verdicts[one] > 0 || one === filter.verdict,
  );
  const total = sum(Object.values(list.verdicts));
  return (
    <div className="row run-filters">
      <input
        ref={search}
        type="search"
        aria-label="Case"
        placeholder="Find a case ( / )"
        value={filter.case ?? ""}
        onChange={({ target }) => change({ case: target.value })}
      />
      {choice("environment", list.environments)}
      {choice("variant", list.variants)}
      {filter.by && (
        <Button
          title="Remove this filter"
          onClick={() => change({ by: undefined, value: undefined })}
        >
          {SPLIT_TITLES[filter.by]}: {filter.value}
          <Icon name="cross" size={12} />
        </Button>
      )}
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
            {VERDICTS[verdict].name} <span className="faint">{count(list.verdicts[verdict])}</span>
          </Button>
        ))}
      </div>
    </div>
  );
}
