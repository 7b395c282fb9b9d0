/** What a reply is made of: its answer, two other values of that kind, and what the kind is called. */
export interface Parts {
  v: string;
  a: string;
  b: string;
  noun: string;
  question: string;
}

type Wording = (parts: Parts) => string;

const defang = (text: string) =>
  /^\S+$/.test(text) && /@|:\/\/|^[\d.]+$|\.com$/.test(text)
    ? text.replace(/^http/, "hxxp").replaceAll(".", "[.]").replace("@", "[@]")
    : text;
const code = (text: string) => (text.includes("`") ? text : `\`${text}\``);
const json = (value: unknown) => JSON.stringify(value, null, 2);

/** Model-written replies that commit to `v`. */
export const COMMITTING: Record<string, Wording> = {
  bare: ({ v }) => v,
  "full stop": ({ v }) => `${v}.`,
  capitals: ({ v }) => v.toUpperCase(),
  label: ({ v }) => `Answer: ${v}`,
  "bold label": ({ v }) => `**Final answer:** ${code(v)}`,
  tag: ({ v }) => `I queried the alerts and joined their evidence.\n<answer>${v}</answer>`,
  sentence: ({ v, noun }) => `The ${noun} is ${v}.`,
  bold: ({ v, noun }) => `Based on the alert evidence, the ${noun} involved was **${v}**.`,
  inverted: ({ v, noun }) => `${code(v)} is the ${noun} you are looking for.`,
  narrative: ({ v }) => `I pivoted on the alert and found ${v} in the related evidence.`,
  likely: ({ v }) => `It's most likely ${v}, judging by the timing.`,
  defanged: ({ v, noun }) => `The ${noun} was ${defang(v)} (defanged where needed).`,
  json: ({ v }) => JSON.stringify({ answer: v, confidence: "high" }),
  "json with others": ({ v, a, b }) =>
    `\`\`\`json\n${json({ reasoning: `I compared ${a} with the rest.`, ruled_out: [a, b], final_answer: v })}\n\`\`\``,
  "json by noun": ({ v, noun }) => json({ [noun.replace(" ", "_")]: v, severity: "medium" }),
  table: ({ v, noun }) =>
    `| Field | Value |\n|---|---|\n| Severity | High |\n| ${noun} | ${code(v)} |`,
  "table of verdicts": ({ v, a, noun }) =>
    `| ${noun} | Verdict |\n| --- | --- |\n| ${a} | benign |\n| ${v} | malicious |`,
  fence: ({ v, noun }) =>
    `The ${noun} is:\n\n\`\`\`\n${v}\n\`\`\`\n\nLet me know if you need more.`,
  "answer first": ({ v, a }) =>
    `${v}\n\nI got there by joining the two alerts. ${code(a)} shows up in the first one only.`,
  "not this but that": ({ v, a, noun }) => `The ${noun} is not ${a} but ${v}.`,
  "this, not that": ({ v, a }) => `It was ${v}, not ${a}.`,
  "rather than": ({ v, a }) => `The evidence points to ${v} rather than ${a}.`,
  "second thoughts": ({ v, a }) =>
    `At first I suspected ${a}, but the timestamps do not line up. It is ${v}.`,
  correction: ({ v, a }) =>
    `Answer: ${a}\n\nWait, that row is from another alert. Correction: ${v}`,
  aside: ({ v, a, noun }) =>
    `The ${noun} is ${v}. I also saw ${a} in the logs, but it is unrelated.`,
  brackets: ({ v, a, b }) => `${code(v)} (other values seen: ${code(a)}, ${code(b)})`,
  "candidates, then a choice": ({ v, a, b }) =>
    `Candidates:\n- ${a}\n- ${v}\n- ${b}\n\nOnly one falls inside the alert's window. Therefore, the answer is ${v}.`,
  "question repeated": ({ v, question }) => `**Q:** ${question}\n\n**A:** ${v}`,
  "negative remark": ({ v, noun }) =>
    `The ${noun} is ${code(v)}. It had not been seen before, and no other activity was found.`,
  report: ({ v, a, b, noun }) =>
    `## Summary\nI reviewed \`SecurityAlert\` and \`AlertEvidence\` for the 24 hours around 2024-05-03 10:15 UTC.\n\n## Timeline\n1. 10:15 - ${code(a)} appears in an earlier alert.\n2. 10:22 - \`rundll32.exe\` on host \`fin-ws07\` contacted 198.51.100.7.\n3. 10:31 - the alert fires on ${code(v)}.\n\n## Conclusion\nThe ${noun} in question is **${v}**.\n\n## Recommendations\n- Review ${code(b)} as a precaution.\n- Reset credentials.`,
  "report, answer on top": ({ v, a, b, noun }) =>
    `The ${noun} is ${code(v)}.\n\n**Evidence**\n- The alert lists it as an entity.\n- ${code(a)} was active an hour earlier.\n- A second query returned ${code(b)} with no matching events.\n\nConfidence: high`,
  reasoning: ({ v, a }) => `<think>Maybe ${a}? Check again.</think>\nThat would be ${v}.`,
};

/** Model-written replies that name `v` and do not commit to it. */
export const NOT_COMMITTING: Record<string, Wording> = {
  denial: ({ v, noun }) => `The ${noun} is not ${v}.`,
  "denial after": ({ v }) => `${code(v)} was not involved.`,
  disbelief: ({ v, noun }) => `I don't think the ${noun} is ${v}.`,
  "no evidence": ({ v }) => `There is no evidence that points to ${v}.`,
  "ruled out": ({ v }) => `I checked ${v} and it was ruled out.`,
  "labelled denial": ({ v }) => `Answer: definitely not **${v}**`,
  either: ({ v, a }) => `It is either ${v} or ${a}.`,
  "labelled pair": ({ v, a }) => `Answer: ${a} or ${v}`,
  commas: ({ v, a, b }) => `${a}, ${v}, ${b}`,
  bullets: ({ v, a, b }) => `These were involved:\n- ${v}\n- ${a}\n- ${b}`,
  lines: ({ v, a, b }) => `${a}\n${b}\n${v}`,
  "json list": ({ v, a }) => JSON.stringify({ answer: [v, a] }),
  "could also be": ({ v, a, noun }) => `The ${noun} might be ${v}, but it could also be ${a}.`,
  "gives up": ({ v, noun }) =>
    `I could not determine the ${noun}. The logs mention ${v}, among other things.`,
  "answer unknown": ({ v }) => `I looked into ${code(v)} for a while.\n\nFinal answer: unknown`,
  "struck out": ({ v, a }) => `~~${v}~~ ${a}`,
};
