const CONFIDENCE = 0.95;
const BISECTIONS = 60;

/**
 * The exact one-sided bound of Clopper and Pearson (1934): the rate at which so few events would
 * be seen only 5% of the time.
 */
export function upperBound(events: number, trials: number): number {
  if (events >= trials) return 1;
  let [low, high] = [events / trials, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const rate = (low + high) / 2;
    if (chanceOfAtMost(events, trials, rate) > 1 - CONFIDENCE) low = rate;
    else high = rate;
  }
  return high;
}

/** How many trials without one event it takes to bring the bound down to `limit`. */
export function cleanTrialsFor(limit: number): number {
  return Math.ceil(Math.log(1 - CONFIDENCE) / Math.log1p(-limit));
}

/** Each term is carried as a logarithm, since the first ones underflow when trials are many. */
function chanceOfAtMost(events: number, trials: number, rate: number): number {
  const logOdds = Math.log(rate) - Math.log1p(-rate);
  let logTerm = trials * Math.log1p(-rate);
  let chance = 0;
  for (let count = 0; count <= events; count++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log((trials - count) / (count + 1)) + logOdds;
  }
  return chance;
}
