import type { Span } from "../values/kind.ts";
import { isOrdinary } from "../values/ordinary-words.ts";
import { type Passage, VALUE } from "./passages.ts";

/** What a reply does with a value where it names it. */
export type Stance =
  /** Says that it is not the answer. */
  | "denied"
  /** Names it in passing, or in a negative sentence that may not be about the answer. */
  | "passing"
  /** Gives it another part in the story, such as the victim's. */
  | "bystander"
  /** Offers it as one possibility. */
  | "hedged"
  | "asserted";

/** Ways of putting a value forward as the answer. */
export type Sign =
  | "final"
  | "labelled"
  | "concluded"
  | "inferred"
  | "alone"
  | "bold"
  | "stated"
  | "field"
  | "square"
  | "singled"
  | "echo";

export interface Topic {
  /** The words of the question. */
  asked: ReadonlySet<string>;
  /** What the kind of value is called. */
  nouns: ReadonlySet<string>;
}

function anyOf(words: string, flags = ""): RegExp {
  return new RegExp(String.raw`(?<![\p{L}\d-])(?:${words})(?![\p{L}\d])`, `u${flags}`);
}

const NOT = String.raw`not|never|cannot|\w+n't|neither|nor|nicht|kein\w{0,2}|pas|não|non|не`;
const NEGATION = anyOf(`${NOT}|no|none|nothing|unable|failed to|unlikely|doubt(?:ful)?|whether|if`);
const NO_NEGATION = anyOf(
  "(?:no|without(?: a| any)?|little|beyond) (?:doubt|question)|not only|none other than|if i had to \\w+|if i'm not mistaken|no (?:other [^,;]{1,60}|\\w+ (?:\\w+ )?(?:other )?)(?:than|besides|except|but)|no(?=[:,] )",
  "g",
);
const DISMISSED =
  "ruled out|rule out|ruling out|excluded?|excluding|eliminated|dismissed|discarded|rejected|cleared|wrong|incorrect|mistaken?|red herring|decoy|false (?:positive|lead)|unrelated|irrelevant|uninvolved|innocent";
const DENIES_NEXT = new RegExp(
  String.raw`(?:\b(?:${NOT}|no es|rather than|instead of|other than|as opposed to|unlike|except|any(?:thing| \w+) but|different (?:\w+ ){0,2}(?:from|than)|ignore|disregard|${DISMISSED})(?: (?:be|been|from|by|on|the|\w+ly|answers?|\w+ address|ip|account|user|host|file))*:? ?|不是 ?|≠ ?|!= ?)$`,
);
const DISBELIEF = anyOf(
  String.raw`(?:${NOT}|unable to|no way to) (?:\w+ ){0,2}(?:think|believe|say|claim|conclude|confirm|verify|establish|show|suggest|indicate|support|mean|true|the case|appear|seem)|no (?:\w+ )?(?:evidence|indication|sign|proof|reason)|nothing (?:\w+ ){0,3}(?:shows?|suggests?|indicates?|supports?)|unlikely|doubt|false that|(?:wrong|incorrect|mistake) to|(?:incorrectly|wrongly|mistakenly|falsely) \w+`,
);
const BE = String.raw`(?:is|was|are|were|has been|had been|can be|(?:turn(?:ed|s) out|proved|appears?|seems?|look(?:s|ed))(?: to be| like)?)`;
/** What may stand between a value and a later verb of which it is the subject. */
const SAME_SUBJECT = String.raw`^(?:(?: \([^()]{0,60}\))?(?: (?:account|user|host|address|file|process))?(?:, however,)?,? (?:which )?|[^${VALUE}.]{0,120}?(?:[,;.?—] ?|\b(?:but|and|though|yet|however,) )(?:but |however,? )?(?:it|that|this)(?: one| \w+)? |[^${VALUE}.]{0,80}\bbut )`;
const DENIES_LAST = new RegExp(
  String.raw`${SAME_SUBJECT}(?:(?:${BE} (?:\w+ly )?not|(?:is|was|are|were)n't|(?:cannot|can't|could not|couldn't) (?:be|have been))(?: (?:it|correct|right|involved|responsible|related|relevant|malicious|what|to blame|(?:the|my|our|your) (?:\w+ )?(?:answer|one|culprit|attacker|source|case))\b|[.,;]|$)|${BE} (?:an? |\w+ly |later |since )*(?:${DISMISSED})\b(?! to (?!(?:the|this) (?:incident|attack|alert)))|ha[sd] nothing to do|played no)|^[^${VALUE}.]{0,60}(?:\bi (?:disagree|doubt (?:it|that)|(?:don't|do not) (?:think so|agree))|\?: no\b)|^\?,? (?:no|nope)\b|^ ?[(:—–-] ?(?:${DISMISSED}|no\b[.,)]|not (?:it|this|the))|^ ?では(?:ない|ありません)`,
);
const NEGATES_LAST = new RegExp(
  String.raw`${SAME_SUBJECT}(?:(?:${BE}|did|does|do|has|had|could) (?:\w+ly )?(?:not|never|no|nicht)\b|\w+n't|cannot|never|ist (?:es )?nicht)`,
);
const HARMLESS = "benign|legitimate|harmless|clean|normal|expected|routine|noise";
const PASSES_LAST = new RegExp(
  String.raw`${SAME_SUBJECT}(?:(?:${BE} )?(?:also|only|merely|just) (?!one)|${BE} (?:an? |\w+ly |\w+ed (?:as )?)*(?:${HARMLESS})\b)|^[^${VALUE}.]{0,60}(?:\b(?:found|got|returned|showed|yielded) (?:nothing|no(?! (?:other|further|more)))\b|\b(?:too|as well|in passing|at first)(?:[.,;)]|$)|[(·:—–-] ?(?:${HARMLESS}|${DISMISSED})\b)`,
);
const PASSING = anyOf(
  String.raw`also|others?|another|besides|additional(?:ly)?|separately|incidentally|elsewhere|unrelated|apart from|aside from|usually|normally|for (?:context|reference|completeness|comparison)|by the way|side note|recommend\w*|next steps|remediation|such as|similar to|one of (?:several|many)|e\.g\.|for example|(?:initially|at first|originally)(?: \w+){0,3} (?:thought|suspected|seemed|looked|appeared|considered|assumed|pointed)|(?:i|we)(?: \w+ly| first)? (?:thought|suspected|considered|assumed|looked at|checked|examined|started)|(?:first|initial|earlier|previous) (?:guess|answer|thought|suspect|suspicion|hypothesis|candidate)|(?:might|may|could|would) (?:think|assume|expect|suspect)|tempting|at first glance|${DISMISSED}`,
  "g",
);
const OTHER_ROLE = anyOf(
  `${HARMLESS}|victim|target|destination|internal|gateway|proxy|resolver|dns|usual|known-good|trusted|corporate|parent|child|related|nearby|baseline|analyst|previous`,
  "g",
);
const HEDGE = anyOf(
  String.raw`(?:could|might|may|can)(?: \w+){0,2} (?:be|been)|maybe|perhaps|possibly|possibilit\w+|possible|alternative(?:ly|s)?|either|candidates?|options|suspects|one of|or(?=\W*$)|or (?:it|else)`,
  "g",
);
const HEDGES_LAST = new RegExp(
  String.raw`^ (?:(?:is|was|are|remains|seems) (?:also |equally |just as |an? |another )*(?:possib|plausible|candidate|as likely)|(?:could|might|may) (?:also |equally )?(?:be|have))`,
);

const IN_QUERY = /(?:==|=~|\| ?where \w+ \w+|\bwhere \w+ ?=) ?\(?$/;
/** A step that is yet to be taken, as in the last words of an agent that ran out of turns. */
const INTENTION =
  /\b(?:let me|let's|(?:i|we)(?:'ll| will| need to| should)) (?:\w+ )?(?:look|check|query|search|investigate|examine|verify|pivot)\b/;
const CONDITION = /^,? (?:only )?if [^.]{1,80}\b(?:otherwise|else)\b/;
/** `X, the address in question`, which holds whatever its sentence says of X. */
const APPOSITION = /^, the (?:[\w-]+ ){1,3}(?:in question|you asked (?:about|for))(?:[.,]|$)/;
const OR_BEFORE = /[^\ue000\s,] ?,? or $/;
const OR_AFTER = /^,? \(?or (?!\ue000|rather|more |in |its? )/;

const CLAUSE_END =
  /[;()—]|, |\s[–-]\s|\b(?:but|and|however|although|though|while|whereas|because|since|when|so|yet|sondern|mais|sino)\b/;
const LINKS_NEXT =
  /(?:\b(?:is|was|be|been|are|were|it's|namely|(?:identified|recorded|listed|logged|confirmed) as|(?:points?|pointed|traced|traces|attributed|resolves?)(?: \w+){0,2} to|(?:came|comes|originat\w+) from|go with|say|leaves|leaving)(?: (?:\w+ly|most|almost|indeed|in fact|the|named|called|as follows|following))*(?: (?:ip|address|account|user|host|device|file|process|url|domain))*:?) ?[([<{]?$/;
const LINKS_LAST =
  /^(?: \([^()]{0,60}\))?,? (?:which )?(?:is|was|(?:appears|seems) to be|as) (?:\w+ly )?(?:the|my|our|your|responsible)\b([^,;.]*)/;
const FIELD = /(?:^|[·,;{(] ?)([^·,;:{(]{1,80}?) ?(?:[:=→]|\s[—–-]) ?[([<{]?$/;
export const ANSWER_LABEL =
  /\banswer(?: [^:.,;]{1,40}?(?=:| is))? ?(?:[:=→—]|- |is\b:?|would be\b)/;
export const FINAL_ANSWER = /\b(?:final|revised|corrected) answer/;
const CORRECTION = anyOf(
  String.raw`^(?:but |no,? )?(?:actually|wait|sorry|update|edit)|correction|scratch that|i was wrong|i meant?|on (?:second thoughts?|reflection|closer \w+)`,
);
const CONCLUSION = anyOf(
  String.raw`conclusion|(?:i|we) conclude|verdict(?=:?\s*$)|bottom line|tl;dr|final (?:assessment|determination|result)`,
);
const INFERENCE = anyOf("^so|therefore|thus|hence|summary|in short|overall|ultimately|result(?=:)");
const SINGLING = anyOf(
  "actual|actually|real|true|correct|culprit|responsible|in question|asked|requested|most likely",
);
const ANSWER_NOUNS = new Set(["answer", "it", "it's", "one", "culprit", "value", "result"]);
const QUALIFIER =
  /\b(?:that|which|who|whose|where|with|used|involved|associated|responsible|behind|linked)\b/;

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+(?:'t)?/gu) ?? [];
}

/** A cue says nothing where the question used it too, as in “which other host…?”. */
function hasCue(text: string, cues: RegExp, { asked }: Topic): boolean {
  return (text.match(cues) ?? []).some((cue) => !wordsOf(cue).every((word) => asked.has(word)));
}

function lastClause(text: string): string {
  return text.split(CLAUSE_END).at(-1) ?? "";
}

export function stanceOf(passage: Passage<Span>, topic: Topic): Stance {
  const { after, heading, leadIn } = passage;
  const before = passage.before.replace(NO_NEGATION, "");
  const clause = lastClause(before).split(VALUE).at(-1) ?? "";
  const isLinked = LINKS_NEXT.test(clause.slice(-80)) || FIELD.test(clause.slice(-100));
  // In `the account that also ran it is X`, only the head of the subject says what X is.
  const head = isLinked ? (clause.split(QUALIFIER, 1)[0] ?? "") : clause;
  const predicate = LINKS_LAST.exec(after)?.[1]?.split(QUALIFIER, 1)[0] ?? "";

  if (passage.isStruck || DENIES_NEXT.test(before.slice(-80)) || DENIES_LAST.test(after))
    return "denied";
  if (LINKS_NEXT.test(clause.slice(-80)) && DISBELIEF.test(lastClause(before))) return "denied";
  if (IN_QUERY.test(before.slice(-50)) || INTENTION.test(clause)) return "passing";
  if (after.startsWith("?") && !ANSWER_LABEL.test(clause) && /^(?:is|was|did|do) /.test(before))
    return "passing";
  if (CONDITION.test(after)) return "passing";
  if (APPOSITION.test(after) && !hasCue(clause, PASSING, topic) && !DISBELIEF.test(clause))
    return "asserted";
  // The other alternative is of a kind that was not searched for.
  if (OR_BEFORE.test(before.slice(-10)) || OR_AFTER.test(after)) return "passing";
  if (passage.areAlternatives || hasCue(head, HEDGE, topic) || HEDGES_LAST.test(after))
    return "hedged";

  const isNegativeQuestion = topic.asked.has("not") || topic.asked.has("never");
  const isNegated = isLinked
    ? NEGATION.test(head) && !head.includes("·")
    : NEGATION.test(lastClause(before)) || (NEGATES_LAST.test(after) && !passage.isAlone);
  if ((isNegated && !isNegativeQuestion) || (!isLinked && PASSES_LAST.test(after)))
    return "passing";
  const opening = /^[^,:\ue000]{0,30}[,:]/.exec(before)?.[0] ?? "";
  const titles = [heading, passage.isBullet ? leadIn : ""];
  const isLabelled = ANSWER_LABEL.test(clause);
  const frames = isLabelled ? [head] : [head, opening, ...titles];
  if (frames.some((text) => hasCue(text, PASSING, topic))) return "passing";
  if (!isLabelled && [opening, ...titles].some((text) => hasCue(text, HEDGE, topic)))
    return "hedged";

  const noun = isLinked
    ? head
    : (/(?:\S+ ){0,3}$/.exec(clause.slice(-80))?.[0] ?? "").replace(
        /^.*\b(?:from|by|using|via|to|with) /,
        "",
      );
  const role =
    /^(?: ?[(—–:-] ?|, (?:the|an?|our) | (?:is|was|belongs to) (?:the|an?|our) )((?:[\w'-]+ ?){1,3})|· (.*)/.exec(
      after.slice(0, 100),
    );
  const roles = [noun, predicate, (isLinked ? undefined : role?.[1]) ?? role?.[2] ?? ""];
  const isInBrackets = new RegExp(String.raw`${VALUE} ?\([^()]*$`).test(before);
  return isInBrackets || (!isLabelled && roles.some((text) => hasCue(text, OTHER_ROLE, topic)))
    ? "bystander"
    : "asserted";
}

export function signsOf(passage: Passage<Span>, topic: Topic): Sign[] {
  const { before, after, heading, leadIn } = passage;
  const sentence = before.split(/;|\bbut\b/).at(-1) ?? "";
  const field = FIELD.exec(before.slice(-100))?.[1];
  const isLinked = LINKS_NEXT.test(sentence.slice(-80));
  const predicate = LINKS_LAST.exec(after)?.[0];
  const description = (isLinked ? sentence : (field ?? predicate)) ?? "";
  const words = wordsOf(
    isLinked
      ? lastClause(description).trim().length > 8
        ? lastClause(description)
        : description
      : description,
  );
  const isOnTopic =
    wordsOf(description).some((word) => topic.nouns.has(word) || ANSWER_NOUNS.has(word)) ||
    echoes(description, topic);
  const isSquare = words.every(
    (word) =>
      isAsked(word, topic) || topic.nouns.has(word) || ANSWER_NOUNS.has(word) || isFiller(word),
  );
  const isSingled = SINGLING.test(`${description} ${lastClause(before)}`);
  // `X is the office's address` describes X, and does not say that it was asked for.
  const isTelling =
    isSquare ||
    isSingled ||
    echoes(description, topic) ||
    /attacker|malicious|looking for/.test(description);
  const lead = `${leadIn} ${before}`;
  const isLabelled = ANSWER_LABEL.test(lead) || /^ is (?:the|my) (?:\w+ )?answer/.test(after);
  const isCorrected = CORRECTION.test(before) && (isLinked || wordsOf(before).length < 4);
  const signs: Record<Sign, boolean> = {
    final: isCorrected || (isLabelled && FINAL_ANSWER.test(lead)),
    labelled: isLabelled,
    concluded: CONCLUSION.test(lead) || CONCLUSION.test(heading),
    inferred: INFERENCE.test(before) || INFERENCE.test(heading),
    alone:
      (passage.isAlone && !passage.isBullet) ||
      (before.trim() === "" && /^(?:\.| [—–-] )/.test(after) && !passage.isBullet),
    bold: passage.isBold,
    stated:
      (isLinked || (field === undefined && predicate !== undefined && isTelling)) &&
      (isOnTopic || /(?:from|to|with|say|leaves|leaving):? $/.test(before)),
    field: !isLinked && field !== undefined && isOnTopic,
    square: isOnTopic && isSquare,
    singled: isSingled,
    echo: echoes(`${lastClause(before)} ${after.split(CLAUSE_END, 1)[0] ?? ""}`, topic),
  };
  return (Object.keys(signs) as Sign[]).filter((sign) => signs[sign]);
}

const FILLER = anyOf(
  "the|an?|is|was|be|to|of|that|this|my|our|i|s|as|in|final|appears|seems|believe|think|most|\\w+ly",
);

function isFiller(word: string): boolean {
  return FILLER.test(word);
}

function isAsked(word: string, { asked }: Topic): boolean {
  const stem = word.replace(/(?<=...)(?:ed|ing|e?s|e)$/, "");
  return asked.has(word) || ["", "e", "s", "es", "ed", "ing"].some((end) => asked.has(stem + end));
}

/** Whether the text repeats at least two of the question's telling words. */
function echoes(text: string, topic: Topic): boolean {
  const telling = wordsOf(text).filter(
    (word) =>
      isAsked(word, topic) && !topic.nouns.has(word) && (word.length > 4 || !isOrdinary(word)),
  );
  return new Set(telling).size >= 2;
}
