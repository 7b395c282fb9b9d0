import { plural, truncate } from "../../base/values.ts";
import { ungrouped, type Figures } from "../scores/tables.ts";
import { html, type Content, type Markup } from "./markup.ts";
import { plot, type PlotOptions } from "@observablehq/plot";
import { DOMParser } from "linkedom";

export function section(title: string, explanation: Content, ...body: Content[]): Markup {
  return html`<section>
    <h2>${title}</h2>
    <p class="aside">${explanation}</p>
    ${body}
  </section>`;
}

/** The first cell of a row is its heading. */
export function table(titles: readonly Content[], rows: readonly (readonly Content[])[]): Markup {
  return grid(
    titles,
    rows.map(([heading, ...cells]) => ({
      heading,
      cells: cells.map((cell) => html`<td>${cell}</td>`),
    })),
  );
}

export function figureTable(figures: Figures): Markup {
  const { columns, rows } = ungrouped(figures);
  return table(
    columns.map(label),
    rows.map((cells) => cells.map(label)),
  );
}

/** A table of ready-made cells. A wide one scrolls, and leaves the page as it is. */
export function grid(
  titles: readonly Content[],
  rows: readonly { heading: Content; cells: readonly Markup[] }[],
  className?: string,
): Markup {
  const head = titles.map((title) => html`<th scope="col">${title}</th>`);
  const body = rows.map(
    ({ heading, cells }) =>
      html`<tr>
        <th scope="row">${heading}</th>
        ${cells}
      </tr>`,
  );
  // prettier-ignore
  const attribute = className && html` class="${className}"`;
  return html`<div class="scrolls">
    <table${attribute}>
      <thead>
        <tr>
          ${head}
        </tr>
      </thead>
      <tbody>
        ${body}
      </tbody>
    </table>
  </div>`;
}

export function firstFew(items: readonly Content[], most: number): Markup {
  const rest = items.length - most;
  const shown = [...items.slice(0, most), ...(rest > 0 ? [`and ${plural(rest, "other")}`] : [])];
  return html`<ul>
    ${shown.map((item) => html`<li>${item}</li>`)}
  </ul>`;
}

export function label(name: string): string {
  return truncate(name, 80);
}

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
