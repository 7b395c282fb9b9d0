import { plot, type PlotOptions } from "@observablehq/plot";
import { DOMParser } from "linkedom";
import { html, type Content, type Markup } from "./markup.ts";

/** What is read of the nodes that Plot makes. */
interface DrawnNode {
  nodeName: string;
  textContent: string;
  attributes?: Iterable<{ name: string; value: string }>;
  childNodes: Iterable<DrawnNode>;
}

/** A chart as inline SVG. `description` is what a screen reader says in its place. */
export function draw(chart: PlotOptions, description: string): Markup {
  const document: unknown = new DOMParser().parseFromString("<html></html>", "text/html");
  const svg: unknown = plot({ ...chart, document, className: "chart" });
  return html`<div role="img" aria-label="${description}">${serialise(svg as DrawnNode)}</div>`;
}

/** Through `html`, so that labels are escaped like all else. Plot's own style sheet is dropped. */
function serialise({ nodeName, textContent, attributes = [], childNodes }: DrawnNode): Content {
  const tag = nodeName.toLowerCase();
  if (tag === "#text") return textContent;
  if (tag === "style") return undefined;
  // prettier-ignore
  const pairs = [...attributes].map(({ name, value }) => html` ${name}="${value}"`);
  // prettier-ignore
  return html`<${tag}${pairs}>${[...childNodes].map(serialise)}</${tag}>`;
}
