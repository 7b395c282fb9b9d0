/** A file cut into pieces that merge as wholes: their texts by key, in order. */
export type Pieces = Map<string, string>;

export interface Versions<Content> {
  base: Content;
  ours: Content;
  theirs: Content;
}

export interface MergedPiece {
  key: string;
  /** Undefined if the piece goes. */
  ours: string | undefined;
  /** The same as `ours` unless both sides changed the piece, and differently. */
  theirs: string | undefined;
}

/** A three-way merge in which neighbours never get in each other's way. */
export function mergePieces(versions: Versions<Pieces>): MergedPiece[] {
  return mergedOrder(versions).map((key) => {
    const [base, ours, theirs] = [
      versions.base.get(key),
      versions.ours.get(key),
      versions.theirs.get(key),
    ];
    return { key, ours: ours === base ? theirs : ours, theirs: theirs === base ? ours : theirs };
  });
}

/** The order of the side that reordered, if one did. The other's pieces follow their neighbours. */
function mergedOrder({ base, ours, theirs }: Versions<Pieces>): string[] {
  const [leading, other] = keepsOrder(base, theirs) ? [ours, theirs] : [theirs, ours];
  const followers = new Map<string | undefined, string[]>();
  let anchor: string | undefined;
  for (const key of other.keys()) {
    if (leading.has(key)) anchor = key;
    else if (!followers.get(anchor)?.push(key)) followers.set(anchor, [key]);
  }
  const placed = [...leading.keys()].flatMap((key) => [key, ...(followers.get(key) ?? [])]);
  return [...(followers.get(undefined) ?? []), ...placed];
}

function keepsOrder(base: Pieces, side: Pieces): boolean {
  const before = [...base.keys()].filter((key) => side.has(key));
  return [...side.keys()].filter((key) => base.has(key)).every((key, at) => key === before[at]);
}

export function mapVersions<From, To>(
  { base, ours, theirs }: Versions<From>,
  change: (content: From) => To,
): Versions<To> {
  return { base: change(base), ours: change(ours), theirs: change(theirs) };
}

export function newlineOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** Each with its line ending, even the last. */
export function linesOf(text: string): string[] {
  if (text === "") return [];
  return (text.endsWith("\n") ? text : text + newlineOf(text)).split(/(?<=\n)/);
}
