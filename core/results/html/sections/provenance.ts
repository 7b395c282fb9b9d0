import { gateName } from "../../../dataset/wording.ts";
import { plural, truncate } from "../../../base/values.ts";
import { judgeFacts, PIN_NOTE } from "../../scores/basis-wording.ts";
import { describeRounds } from "../../scores/finding.ts";
import { discreet, type PageContent } from "../content.ts";
import { html, type Content, type Markup } from "../markup.ts";
import { firstFew, label, section } from "../parts.ts";

const MOST_DISPUTES = 10;

export function disputes(content: PageContent): Content {
  const { report, isPublic } = content;
  const hidden = report.heldBack.disputes;
  if (isPublic || report.disputes.length + hidden === 0) return undefined;
  const items = report.disputes.map(
    (dispute, index) =>
      index < MOST_DISPUTES &&
      html`<b>${label(dispute.case)}</b>: ${truncate(discreet(dispute.reason, content), 400)}`,
  );
  return section(
    "Open disputes",
    "The truth of these cases is in doubt, most suspect first.",
    items.length > 0 && firstFew(items, MOST_DISPUTES),
    hidden > 0 &&
      html`<p class="aside">Not listed: ${plural(hidden, "dispute")} on held-back cases.</p>`,
  );
}

export function provenance(content: PageContent): Markup {
  const { dataset, hash, pin, judge } = content.report;
  const remark = (text: string): Content =>
    content.isPublic ? "(its text is left out of the public form)" : text;
  const waivers = (pin?.waivers ?? []).map(
    ({ gate, environment, reason }) =>
      html`${gateName(gate)} in ${environment}<small>${remark(reason)}</small>`,
  );
  const facts: [string, Content[]][] = [
    ["Pin", [pin ? `${dataset}, version ${pin.version}` : "None", html`<code>${hash}</code>`]],
    ["Signed by", pin?.signers ?? ["Nobody"]],
    ["Judge", judge ? judgeFacts(judge) : ["None"]],
    ["Judge pin", judge?.pin ? [html`<code>${judge.pin}</code>`] : []],
    ["Waivers", waivers.length > 0 ? waivers : ["None"]],
    ["Notes", (pin?.notes ?? []).map(remark)],
  ];
  const entries = facts
    .filter(([, values]) => values.length > 0)
    .map(
      ([term, values]) =>
        html`<dt>${term}</dt>
          ${values.map((value) => html`<dd>${value}</dd>`)}`,
    );
  return section(
    "What these results rest on",
    `${PIN_NOTE} This page is not itself signed.`,
    html`<dl>${entries}</dl>`,
  );
}

export function method({ report, isPublic }: PageContent): Markup {
  return section(
    "Method",
    describeRounds(report),
    html`<ul>
      <li>A run passes when every criterion that applies passes. An unsettled run is no pass.</li>
      <li>Rates are computed for each case, then averaged, so that every case weighs the same.</li>
      <li>Intervals are 95% Wilson intervals that allow for the rounds of one case being alike.</li>
      <li>Of n runs with c passes, pass^k is C(c,k) / C(n,k).</li>
      <li>
        A harness fault counts for nobody, and a variant that lacks runs or verdicts is not ranked.
      </li>
      ${isPublic && html`<li>This public form leaves out the truth, reasons, disputes, and every task and answer that was not chosen as an example.</li>`}
    </ul>`,
  );
}
