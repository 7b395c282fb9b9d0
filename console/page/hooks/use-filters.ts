import { useMemo } from "react";
import { withQuery, type Query } from "../links.ts";
import { currentAddress, go, useSearch } from "./use-address.ts";

export type Filters = Partial<Record<string, string>>;

const parse = (search: string): Filters => Object.fromEntries(new URLSearchParams(search));

/** Merges into the address. An empty or undefined value removes its filter. */
function changeFilters(changes: Query, { replace = true } = {}): void {
  const { path, search } = currentAddress();
  go(withQuery(path, { ...parse(search), ...changes }), { replace });
}

/** Filters live in the address, so that a reload or a link keeps them. */
export function useFilters(): [Filters, typeof changeFilters] {
  const search = useSearch();
  return [useMemo(() => parse(search), [search]), changeFilters];
}
