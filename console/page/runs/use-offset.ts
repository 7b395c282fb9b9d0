import { useFilters } from "../components/index.ts";

/** Where a list starts. It is kept in the address, so that Back returns to the same page. */
export function useOffset(name: string): [number, (offset: number) => void] {
  const [filters, change] = useFilters();
  const offset = Number(filters[name]);
  return [
    Number.isSafeInteger(offset) && offset > 0 ? offset : 0,
    (next) => change({ [name]: next === 0 ? undefined : next }),
  ];
}
