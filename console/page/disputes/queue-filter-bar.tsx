import { useRef, type ChangeEvent, type ReactNode } from "react";
import type { DisputeQueue } from "../../../schemas/console/disputes.ts";
import type { DisputeState } from "../../../schemas/dispute.ts";
import { useFilters, useHotkeys } from "../components/index.ts";
import { orderOf, ORDERS } from "./use-queue.ts";
import { KINDS, spelled, STATE_TONES } from "./words.ts";

export function QueueFilterBar({ queue }: { queue: DisputeQueue | undefined }): ReactNode {
  const [filters, change] = useFilters();
  const { state = "open", environment = "", kind = "", search = "" } = filters;
  const searchBox = useRef<HTMLInputElement>(null);
  useHotkeys({ "/": () => searchBox.current?.select() });

  const filterBy =
    (name: string) =>
    ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>): void =>
      change({ [name]: target.value, offset: undefined, case: undefined });
  const environments = queue?.environments ?? [];
  // They are of the whole dataset, and would not be the length of a narrower list.
  const counts = environment || kind || search ? undefined : queue?.counts;
  return (
    <div className="row" role="search">
      <select aria-label="State" value={state} onChange={filterBy("state")}>
        {(Object.keys(STATE_TONES) as DisputeState[]).map((name) => (
          <option key={name} value={name}>
            {spelled(name)}
            {counts && ` (${counts[name].toLocaleString("en")})`}
          </option>
        ))}
        <option value="all">All states</option>
        <option value="signed">Every signed case</option>
      </select>
      {(state !== "open" || filters.order) && (
        <select aria-label="Order" value={orderOf(filters)} onChange={filterBy("order")}>
          {Object.entries(ORDERS).map(([order, label]) => (
            <option key={order} value={order}>
              {label}
            </option>
          ))}
        </select>
      )}
      {environments.length > 1 && (
        <select aria-label="Environment" value={environment} onChange={filterBy("environment")}>
          <option value="">All environments</option>
          {environments.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <select aria-label="Kind" value={kind} onChange={filterBy("kind")}>
        <option value="">All kinds</option>
        {KINDS.map((name) => (
          <option key={name} value={name}>
            {spelled(name)}
          </option>
        ))}
      </select>
      <input
        ref={searchBox}
        type="search"
        aria-label="Search"
        placeholder="Search  /"
        maxLength={500}
        value={search}
        onChange={filterBy("search")}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
      />
    </div>
  );
}
