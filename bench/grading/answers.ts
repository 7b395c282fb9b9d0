const ANSWER_BYTES = 1024;

export const KEY = "malicious";

/** What one side took to grade saved answers and store the results. */
export interface Measured {
  seconds: number;
  mebibytes: number;
  /** Read back from what it stored. */
  passed: number;
}

export function question(index: number): string {
  return `Alert ${index} fired on a workstation. Is the activity behind it harmful?`;
}

/** Two in three hold the key, at the very end. No two are the same. */
export function savedAnswers(count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    const finding = `Event ${index} shows a process that opened a handle to another one. `;
    const verdict = ` The activity is ${index % 3 === 0 ? "benign" : KEY}.`;
    return "".padEnd(ANSWER_BYTES - verdict.length, finding) + verdict;
  });
}

export function passesAmong(count: number): number {
  return Math.floor((count * 2) / 3);
}
