import type { ReactNode } from "react";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z";

const PATHS = {
  check: "M3 8.5l3.25 3.25L13 4.75",
  cross: "M4 4l8 8M12 4l-8 8",
  warning: "M8 2l6.5 11.5h-13ZM8 6.5v3M8 11.5v.01",
  info: `${RING}M8 7.5V11M8 5v.01`,
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  ring: RING,
  seal: `${RING}M5.5 8.25l1.75 1.75l3.25-3.75`,
  inbox: "M2 9l1.75-6h8.5L14 9v4H2ZM2 9h3.5l1 1.75h3l1-1.75H14",
  pipeline: "M2 2.5h5v4H2ZM9 9.5h5v4H9ZM4.5 6.5v5H9",
  flag: "M3.5 14V2.5h9l-2 3.25l2 3.25h-9",
  terminal: "M2 3h12v10H2ZM4.75 6.25L6.75 8l-2 1.75M8.75 10h2.5",
  chart: "M2.5 2.5v11h11M6 10.5v-3M9 10.5v-6M12 10.5V6",
  key: "M5.25 8a2.75 2.75 0 1 0 0 5.5a2.75 2.75 0 0 0 0-5.5ZM7.25 8.75L13 3M11 5l2 2",
  copy: "M5.5 5.5h8v8h-8ZM10.5 3V2.5h-8v8H3",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  left: "M10 3.5L5.5 8l4.5 4.5",
  right: "M6 3.5L10.5 8L6 12.5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, size = 16 }: { name: IconName; size?: number }): ReactNode {
  return (
    <svg className="icon" width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
