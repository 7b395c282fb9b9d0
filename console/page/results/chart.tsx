import { plot, type PlotOptions } from "@observablehq/plot";
import { useLayoutEffect, useRef, type ReactNode } from "react";

/** One of the report's charts. `description` is what a screen reader says in its place. */
export function Chart({
  chart,
  description,
}: {
  chart: PlotOptions;
  description: string;
}): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const svg = plot({ ...chart, className: "chart" });
    // The content security policy would refuse Plot's own style sheet.
    svg.querySelector("style")?.remove();
    svg.setAttribute("aria-hidden", "true");
    frame.current?.append(svg);
    return () => svg.remove();
  }, [chart]);
  return <div ref={frame} role="img" aria-label={description} />;
}
