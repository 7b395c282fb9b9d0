import { isDeepStrictEqual } from "node:util";
import { parseCaseFile, type CaseAtLine } from "../loading/case-files.ts";
import {
  linesOf,
  mapVersions,
  mergePieces,
  newlineOf,
  type MergedPiece,
  type Pieces,
  type Versions,
} from "./merge-pieces.ts";

/** No id holds a line break, so these keys are no case's. */
const [HEAD, GAP_AFTER] = ["\n", "\nafter "];
const BLANK_OR_COMMENT = /^(#.*)?\s*$/;

export interface MergedText {
  text: string;
  /** The cases that both sides changed. The text has git's markers around each. */
  conflicts: string[];
}

interface CutFile {
  pieces: Pieces;
  cases: Map<string, CaseAtLine["content"]>;
}

/** Merges case by case. Nothing if a version, or the result, cannot be read that way. */
export function mergeCases(path: string, texts: Versions<string>): MergedText | undefined {
  const { base, ours, theirs } = mapVersions(texts, (text) => cut(path, text));
  if (!base || !ours || !theirs) return undefined;
  const merged = mergePieces(mapVersions({ base, ours, theirs }, ({ pieces }) => pieces)).map(
    keepGap,
  );
  const newline = newlineOf(texts.ours);
  const text = merged.map((piece) => showPiece(piece, newline)).join("");
  const conflicts = merged.filter((piece) => piece.ours !== piece.theirs).map(({ key }) => key);
  if (conflicts.some(isGap)) return undefined;
  if (conflicts.length > 0) return { text, conflicts };

  // A piece can mean something else beside new neighbours, as under another indent or anchor.
  const intended = merged.flatMap(({ key, ours: piece }) => {
    const source = piece === ours.pieces.get(key) && piece !== base.pieces.get(key) ? ours : theirs;
    return piece === undefined ? [] : (source.cases.get(key) ?? []);
  });
  const actual = cut(path, text)?.cases.values();
  return actual && isDeepStrictEqual([...actual], intended) ? { text, conflicts } : undefined;
}

function cut(path: string, text: string): CutFile | undefined {
  const { cases, problems } = parseCaseFile(path, Buffer.from(text));
  const contents = new Map(cases.map(({ content }) => [content.id, content]));
  const starts = new Set(cases.map(({ line }) => line));
  if (problems.length > 0 || contents.size < cases.length || starts.size < cases.length)
    return undefined;

  const lines = linesOf(text);
  const lineIndex = (index: number): number => (cases[index]?.line ?? lines.length + 1) - 1;
  const pieces: Pieces = new Map([[HEAD, lines.slice(0, lineIndex(0)).join("")]]);
  for (const [index, { content }] of cases.entries()) {
    const own = lines.slice(lineIndex(index), lineIndex(index + 1));
    const end = own.findLastIndex((line) => !BLANK_OR_COMMENT.test(line)) + 1;
    pieces.set(content.id, own.slice(0, end).join(""));
    if (end < own.length) pieces.set(GAP_AFTER + content.id, own.slice(end).join(""));
  }
  return { pieces, cases: contents };
}

function isGap(key: string): boolean {
  return key.startsWith(HEAD);
}

/** Dropping a case joins the gaps around it, which is no reason for a conflict. */
function keepGap(piece: MergedPiece): MergedPiece {
  const { key, ours, theirs } = piece;
  if (!isGap(key) || ours === theirs) return piece;
  return { key, ours: ours ?? theirs, theirs: theirs ?? ours };
}

function showPiece({ ours = "", theirs = "" }: MergedPiece, newline: string): string {
  if (ours === theirs) return ours;
  return `<<<<<<< ours${newline}${ours}=======${newline}${theirs}>>>>>>> theirs${newline}`;
}
