/** Those that were not reached are `undecided`. */
export interface Contributors<Part> {
  found: Part[];
  undecided: Part[];
}

/** For one rule. Each is a run of it. */
const MAX_TRIALS = 120;

/**
 * The parts that help to raise an alert: each raises one alone, or with others that would not
 * without it. Leaving out one at a time would not tell, since a threshold can spare any single event.
 */
export async function contributors<Part>(
  parts: readonly Part[],
  raises: (kept: readonly Part[]) => Promise<boolean>,
): Promise<Contributors<Part>> {
  const rest = new Set(parts);
  let trials = 0;
  const isSpent = (): boolean => trials > MAX_TRIALS;
  const suffices = async (kept: readonly Part[]): Promise<boolean> =>
    kept.length > 0 && ++trials <= MAX_TRIALS && (await raises(kept));

  async function standsInFor(part: Part, needed: readonly Part[]): Promise<boolean> {
    for (const other of needed) {
      if (await suffices([...needed.filter((one) => one !== other), part])) return true;
    }
    return false;
  }

  while (await suffices([...rest])) {
    const needed = await fewest([], [...rest], suffices);
    if (isSpent()) break;
    for (const part of needed) rest.delete(part);
    for (const part of rest) if (await standsInFor(part, needed)) rest.delete(part);
  }
  return { found: parts.filter((part) => !rest.has(part)), undecided: isSpent() ? [...rest] : [] };
}

/** The parts that suffice together with `given`, and of which none can be spared. Found by halving. */
async function fewest<Part>(
  given: readonly Part[],
  parts: readonly Part[],
  suffices: (kept: readonly Part[]) => Promise<boolean>,
): Promise<Part[]> {
  if (parts.length <= 1) return [...parts];
  const middle = Math.floor(parts.length / 2);
  const [first, second] = [parts.slice(0, middle), parts.slice(middle)];
  if (await suffices([...given, ...first])) return fewest(given, first, suffices);
  const ofSecond = await fewest([...given, ...first], second, suffices);
  if (await suffices([...given, ...ofSecond])) return ofSecond;
  return [...(await fewest([...given, ...ofSecond], first, suffices)), ...ofSecond];
}
