const TAG = String.raw`(?:\w{1,12}:|longcat_)?(?:think|thinking|thoughts?|reasoning|scratchpad)(?:\s[^<>]{0,200})?>`;

/** What opens and closes a block of reasoning. Inside a block, only its own markers count. */
const BLOCKS = [
  // DeepSeek, Qwen, GLM, Seed (`<seed:think>`) and most prompts
  [`<${TAG}`, `</${TAG}`],
  // Mistral
  [String.raw`\[THINK\]`, String.raw`\[/THINK\]`],
  // Kimi
  ["◁think▷", "◁/think▷"],
  // Cohere, OpenThoughts and Apertus
  [
    String.raw`<\|(?:START_THINKING|begin_of_thought|inner_prefix)\|>`,
    String.raw`<\|(?:END_THINKING|end_of_thought|inner_suffix)\|>`,
  ],
  // Gemma and MedGemma
  [String.raw`<\|channel>thought|<unused94>`, String.raw`<channel\|>|<unused95>`],
] as const;

const MARKER = new RegExp(
  BLOCKS.flat()
    .map((marker) => `(${marker})`)
    .join("|"),
  "gi",
);

/** Where the answer begins, for models that mark that instead: gpt-oss and Apriel. */
const FINAL =
  /<\|channel\|>\s?final\b(?:[^<]{0,40}(?:<\|constrain\|>[^<]{0,40})?<\|message\|>)?|\[BEGIN FINAL RESPONSE\]/;
/** A message of gpt-oss that is not meant as its answer. */
const SIDE_CHANNEL = /<\|channel\|>\s?(?:analysis|commentary)[^]*?(?:<\|(?:end|call)\|>|$)/g;

/**
 * Reasoning that is marked by ordinary words, and so counts only at the start of a reply: that of
 * gpt-oss when its special tokens were dropped, of Granite, and as Ollama and Open WebUI save it.
 */
const PREAMBLE = new RegExp(
  `^\\s*(?:${[
    String.raw`analysis[^]*assistantfinal|analysis(?=[A-Z][a-z]* )[^]*`,
    String.raw`Here(?: is|'s) my thought process:[^]*?Here(?: is|'s) my response:`,
    String.raw`Thinking\.\.\.\r?\n[^]*?\.\.\.done thinking\.`,
    String.raw`<details type="reasoning"[^]*?(?:</details>|$)`,
  ].join("|")})`,
);

/** The tokens that a chat template puts around an answer. */
const FRAME =
  /<\|start\|>assistant|<\|(?:(?:START|END)_(?:RESPONSE|TEXT)|(?:begin|end)_of_(?:solution|box)|END_OF_TURN_TOKEN|end|return|im_end|eot_id|endoftext|assistant_end)\|>|<turn\|>|<end_of_turn>|<｜end▁of▁sentence｜>|\[END FINAL RESPONSE\]/g;

/** The reply without its reasoning, whichever model family's markers it has. */
export function withoutReasoning(reply: string): string {
  const text = reply.replace(PREAMBLE, "");
  if (!["<", "[", "◁"].some((opener) => text.includes(opener))) return text;
  const final = text.split(FINAL).at(-1) ?? "";
  return withoutBlocks(final.replace(SIDE_CHANNEL, "")).replace(FRAME, "");
}

/**
 * An unclosed block runs to the end: the reply was cut off.
 * A lone closing marker ends a block that the chat template opened before the reply began.
 */
function withoutBlocks(reply: string): string {
  let kept: string[] = [];
  let block = 0;
  let depth = 0;
  let from = 0;
  for (const marker of reply.matchAll(MARKER)) {
    const position = marker.indexOf(marker[0], 1) - 1;
    const [own, opens] = [Math.floor(position / 2), position % 2 === 0];
    if (depth > 0 && own !== block) continue;
    if (opens) {
      if (depth === 0) kept.push(reply.slice(from, marker.index));
      block = own;
      depth += 1;
    } else if (depth === 0) {
      kept = [];
    } else {
      depth -= 1;
    }
    from = marker.index + marker[0].length;
  }
  if (depth === 0) kept.push(reply.slice(from));
  return kept.join("\n");
}
