/** The languages whose words for "and", "or" and large numbers are taken from Intl. */
export const LOCALES =
  "en de fr es pt it nl sv da nb fi pl cs ro hu tr ru uk el ar fa he hi id vi th ja ko zh zh-Hant".split(
    " ",
  );

/** The letters of scripts that put no space between words, or between a word and its particle. */
export const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;

/** `\b` knows only ASCII. These need the flag `u`. */
export const WORD_START = String.raw`(?<![\p{L}\p{N}])`;
export const WORD_END = String.raw`(?![\p{L}\p{N}])`;

const ANSWER =
  "antwort(?:en)?|lösung|réponses?|respuestas?|respostas?|rispost[ae]|antwoord|svar(?:et)?|vastaus|odpowiedź|odpověď|răspuns(?:ul)?|válasz|cevap|yanıt|ответы?|відповідь|απάντηση|الإجابة|الجواب|پاسخ|התשובה|תשובה|उत्तर|jawaban(?:nya)?|đáp án";
const RIGHT = "correct[aeo]?s?|corret[at]?[ae]s?|finale?|yang benar|đúng|الصحيحة?";
const IS = "ist|sind|lautet|est|sont|es|son|é|são|è|sono|is|är|er|to|este|adalah|là|هي|هو";
const WRONG =
  "falsche?n?|fau(?:x|sse)|mauvaise|incorrect[aeo]|est incorrect|incorret[ao]|errad[ao]|errat[ao]|erróne[ao]|fals[ao]|sbagliat[ao]|onjuiste?|fout|fel|błędn[ae]|yanlış|salah|sai|не(?:верн|правильн)\\p{L}{0,2}";
const NOT = "nicht|kein(?:e[mnrs]?)?|n['’]est|pas|no es|não|non|niet|inte|ikke|nie|не|bukan|không";

/** What announces an answer in a language other than English: `Antwort:`, `la réponse est`, `答案是`. */
export const FOREIGN_STATEMENT = [
  String.raw`(?=[^\P{L}\u3040-\uffff])${WORD_START}(?:${ANSWER})(?<!(?:${WRONG}) \p{L}{1,12})(?: (?:${RIGHT}))?(?:\*{1,2}|")?(?: (?:${IS})${WORD_END}(?: ?:)?| ?[:：=]| [-–—])`,
  String.raw`(?<!错误的?|錯誤的?|不正[确確]的?|不|誤った|間違った|틀린 )(?:答案|正[确確][选選][项項]|正解|答え|[回解]答|정답|(?<!\p{L})[답答](?=[:：은]))[】*]{0,2}(?:(?:[应應][该該]?)?[是为為は은](?: ?[:：、])?| ?[:：]|(?<=】))`,
  String.raw`[故我应應][选選][择擇]?|คำตอบ(?:คือ| ?:)`,
].join("|");

/** What follows an option to rule it out in those languages: `ist falsch`, `不正确`. */
export const FOREIGN_REJECTION = String.raw`(?:[-–—:] )?(?:\p{L}{1,8} ){0,2}(?:${WRONG}|${NOT})(?!-)${WORD_END}|(?:[选選]?[项項])?[是はが은는]? ?(?:[错錯不誤]|間違|正しくな|で[はわ]|틀|오답|아[니닙])`;

export const FOREIGN_NEGATION = `${WORD_START}(?:${NOT})${WORD_END}|不是|并非|而非`;

type Joining = "conjunction" | "disjunction";
const joiners = new Map<Joining, string>();

/** An expression for "and", or for "or", in every language. Intl is slow to ask, so it is asked late. */
export function joiningWords(type: Joining): string {
  let source = joiners.get(type);
  if (source === undefined) {
    const words = LOCALES.map((locale) =>
      new Intl.ListFormat(locale, { type }).format(["1", "2"]).replace(/[\d\s\p{Cf}-]/gu, ""),
    );
    source = [...new Set(words)].filter((word) => /^[\p{L}\p{M}]+$/u.test(word)).join("|");
    joiners.set(type, source);
  }
  return source;
}

/** Full-width and mathematical forms as ASCII. All of NFKC would also make 22 of 2². */
export function plainForms(text: string): string {
  return text.replace(
    /[\uff01-\uff0b\uff0d-\uff5e\u3000\u24b6-\u24e9\u{1d400}-\u{1d7ff}]/gu,
    (form) => form.normalize("NFKC"),
  );
}
