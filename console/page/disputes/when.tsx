import type { ReactNode } from "react";

const FORMAT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** In the reader's time zone. */
export function When({ time }: { time: string }): ReactNode {
  return (
    <time className="nowrap" dateTime={time} title={time}>
      {FORMAT.format(new Date(time))}
    </time>
  );
}
