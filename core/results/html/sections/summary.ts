import { sum } from "../../../base/values.ts";
import { withoutFileNames } from "../../../dataset/wording.ts";
import { cautionsOf } from "../../scores/cautions.ts";
import { count } from "../../scores/figures.ts";
import { findingOf } from "../../scores/finding.ts";
import { truthNotes } from "../../scores/lead-wording.ts";
import type { PageContent } from "../content.ts";
import { html, type Markup } from "../markup.ts";
import { describeSuite } from "../../../grading/grades.ts";

export function summary({ report, isPublic }: PageContent): Markup {
  const { dataset, pin, provisional, variants } = report;
  const costly = sum(variants.map(({ costlyFailures }) => costlyFailures));
  const tiles: [number, string][] = [
    [report.cases, "Cases"],
    [variants.length, "Variants"],
    [sum(variants.map(({ runs }) => runs)), "Runs"],
    // A zero would also show where no failure is marked as costly, and reassure falsely.
    costly > 0 ? [costly, "Costly failures"] : [report.rounds, "Planned rounds"],
  ];
  const missing = sum(variants.map((variant) => variant.missing));
  if (missing > 0) tiles.push([missing, "Missing runs"]);
  // A file's name may be a case's id.
  const departure =
    isPublic && report.departure ? withoutFileNames(report.departure) : report.departure;
  const standing =
    provisional || !pin ? "Provisional results" : `Results on pinned version ${pin.version}`;
  return html`<header>
    <p class="kicker">${standing}${isPublic && ", public form"}</p>
    <h1>${dataset}</h1>
    <p class="finding">${findingOf(report)}</p>
    ${report.suite && html`<p class="aside">${describeSuite(report.suite)}</p>`}
    <p class="aside">${truthNotes(report).join(" ")}</p>
    ${cautionsOf({ ...report, departure }).map((caution) => html`<p class="caution">${caution}</p>`)}
    <div class="tiles">
      ${tiles.map(([number, name]) => html`<div><b>${count(number)}</b>${name}</div>`)}
    </div>
    <p class="aside">
      A pass holds only for the environment in which it was earned. It is no promise about another.
    </p>
  </header>`;
}
