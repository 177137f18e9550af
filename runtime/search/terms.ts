// Text as the terms by which it is indexed and searched.

import { stem } from "porter2";
import { eng } from "stopword";
import { lazy } from "../base/lazy.js";

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
/** Between the parts of `getHTTPStatus2`, but not before the `s` of `listURLs`. */
const CASE_CHANGE = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\d)/u;
const ACCENT = /(?<=\p{Script=Latin}|\p{Script=Greek})\p{M}+/gu;
const LATIN = /^[\p{Script=Latin}\d]+$/u;
/** In these scripts a character is a syllable or a word, so two of them mean something. */
const DENSE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/u;

const STOP_WORDS = new Set(eng);
const segmenter = lazy(() => new Intl.Segmenter(undefined, { granularity: "word" }));

export function isStopWord(term: string): boolean {
  return STOP_WORDS.has(term);
}

function latinTerms(word: string): string[] {
  const parts = word.split(CASE_CHANGE);
  // The whole word too, so that "github" finds "GitHub".
  const forms = (parts.length > 1 ? [...parts, word] : parts).map((form) => form.toLowerCase());
  return forms.map((form) => (isStopWord(form) ? form : stem(form)));
}

/** The stemmer knows only English. Other words are matched across their endings by short runs. */
function runsOf(word: string): string[] {
  const characters = [...word];
  const size = DENSE.test(word) ? 2 : 4;
  if (characters.length <= size) return [];
  return characters.slice(size - 1).map((_, at) => characters.slice(at, at + size).join(""));
}

/** Some scripts put no space between words. */
function otherTerms(text: string): string[] {
  const words = Array.from(segmenter().segment(text), ({ segment }) => segment);
  const terms = words.flatMap((word) => (LATIN.test(word) ? latinTerms(word) : word.toLowerCase()));
  return [...terms, ...runsOf(text.toLowerCase())];
}

export function termsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(ACCENT, "").normalize("NFC");
  const words = plain.match(WORD) ?? [];
  return words.flatMap((word) => (LATIN.test(word) ? latinTerms(word) : otherTerms(word)));
}
