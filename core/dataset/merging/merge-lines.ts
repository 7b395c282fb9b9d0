import { linesOf, mapVersions, mergePieces, type Pieces, type Versions } from "./merge-pieces.ts";

/** For a file whose lines stand alone: what either side added is in, what either removed is out. */
export function mergeLineSets(texts: Versions<string>): string {
  return mergePieces(mapVersions(texts, byLine))
    .map(({ ours = "" }) => ours)
    .join("");
}

/** For rows: both sides' new ones. Nothing unless appending is all that they did. */
export function mergeAppended(texts: Versions<string>): string | undefined {
  const { base, ours, theirs } = mapVersions(texts, (text) => linesOf(text).join(""));
  if (base === "" || !ours.startsWith(base) || !theirs.startsWith(base)) return undefined;
  return theirs.startsWith(ours) || ours.startsWith(theirs)
    ? ours + theirs.slice(ours.length)
    : ours + theirs.slice(base.length);
}

function byLine(text: string): Pieces {
  const counts = new Map<string, number>();
  return new Map(
    linesOf(text).map((line) => {
      const words = line.trim();
      const occurrence = (counts.get(words) ?? 0) + 1;
      counts.set(words, occurrence);
      return [`${occurrence} ${words}`, line];
    }),
  );
}
