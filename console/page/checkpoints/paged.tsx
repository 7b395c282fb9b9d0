import { useState, type ReactNode } from "react";
import { Pager } from "../components/index.ts";

const PAGE_SIZE = 20;

interface Props<Item> {
  items: readonly Item[];
  children: (item: Item) => ReactNode;
}

/** A list that came whole, shown a page at a time. */
export function Paged<Item>({ items, children }: Props<Item>): ReactNode {
  const [chosen, setChosen] = useState(0);
  const offset = chosen < items.length ? chosen : 0;
  if (items.length === 0) return null;
  return (
    <>
      <ul className="checkpoint-list">
        {items.slice(offset, offset + PAGE_SIZE).map((item, at) => (
          <li key={offset + at}>{children(item)}</li>
        ))}
      </ul>
      <Pager total={items.length} offset={offset} limit={PAGE_SIZE} onChange={setChosen} />
    </>
  );
}
