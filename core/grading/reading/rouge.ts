/** As Python's rouge-score without its stemmer: lower-case runs of ASCII letters and digits. */
export function rougeTokens(text: string): string[] {
  return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

/** ROUGE-L F1 (Lin, 2004): the harmonic mean of the common subsequence's share of each text. */
export function rougeF1(reference: readonly string[], candidate: readonly string[]): number {
  const common = longestCommonSubsequence(reference, candidate);
  return common === 0 ? 0 : (2 * common) / (reference.length + candidate.length);
}

function longestCommonSubsequence(left: readonly string[], right: readonly string[]): number {
  const lengths = new Uint32Array(left.length + 1);
  const known = new Set(left);
  for (const token of right.filter((one) => known.has(one))) {
    let diagonal = 0;
    for (let at = 1; at <= left.length; at++) {
      const above = lengths[at] ?? 0;
      lengths[at] = left[at - 1] === token ? diagonal + 1 : Math.max(above, lengths[at - 1] ?? 0);
      diagonal = above;
    }
  }
  return lengths[left.length] ?? 0;
}
