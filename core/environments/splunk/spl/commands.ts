import { truncate } from "../../../base/system/text.ts";
import { Refusal } from "./refusal.ts";
import { nameOf, skipSpaces, type Command } from "./tree.ts";

const names = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** Left out are those that ignore the job's time range, such as metadata, eventcount and loadjob. */
const READ_ONLY = names(`
  abstract accum addcoltotals addinfo addtotals analyzefields anomalies anomalousvalue
  anomalydetection append appendcols appendpipe arules associate autoregress bin bucket bucketdir
  chart cluster cofilter concurrency contingency convert correlate datamodel dedup delta diff erex
  eval eventstats extract fieldformat fields fieldsummary filldown fillnull foreach format from
  gauge geom geostats head highlight inputlookup iplocation join kmeans kv kvform lookup
  makecontinuous makemv makeresults map multikv multisearch mvcombine mvexpand nomv outlier predict
  rangemap rare regex rename replace return reverse rex savedsearch search selfjoin set setfields
  sort spath stats strcat streamstats table tags tail timechart timewrap tojson top transaction
  transpose trendline tstats typer union uniq untable where x11 xmlkv xmlunescape xpath xyseries
`);

/** No environment can allow these. */
const WRITING = names(`
  collect crawl dbxoutput dbxquery delete dump input mcollect meventcollect outputcsv outputlookup
  outputtelemetry rest run runshellscript script sendalert sendemail stash summaryindex sumindex
  tscollect
`);

export function isWriting(name: string): boolean {
  return WRITING.has(name);
}

export function requireReadOnly(command: Command, allowed: readonly string[]): void {
  // A macro can stand for a whole command, for its start, or for nothing.
  let start = skipSpaces(command, 0);
  const startsWithMacro = command[start]?.kind === "macro";
  while (command[start]?.kind === "macro") start = skipSpaces(command, start + 1);
  const { name } = nameOf(command, start);
  if (isWriting(name)) {
    throw new Refusal(`The evidence is read-only, and \`${name}\` writes or reaches outside it.`);
  }
  if (startsWithMacro || READ_ONLY.has(name)) return;
  if (name === "") throw new Refusal("A command must follow each | and each [.");
  if (name === "rtsearch") throw new Refusal("Real-time searches are not allowed.");
  if (allowed.some((other) => other.toLowerCase() === name)) return;
  throw new Refusal(
    `\`${truncate(name, 60)}\` is not among the read-only commands that this environment allows.`,
  );
}
