import { type CsrMatrix, checkOptions, LIST, remedy, SvmError, toSampleWeights, withDefaults } from "@svm/linalg";
import type { Rows } from "../input.js";
import { joinColumns } from "../join-columns.js";
import { Transformer, type TransformerFitOptions } from "../step.js";
import type { Analysis } from "./counts.js";
import { inverseFrequencies, TextEncoding, toDocuments, weigh } from "./encoding.js";
import { chooseTerms, keptCounts, surveyTerms, vocabularyOf } from "./learn.js";
import { type TextVectorizerOptions, textRules } from "./options.js";
import { ENGLISH_STOP_WORDS } from "./stop-words.js";
import { forEachWordNgram, normalise } from "./terms.js";

const DEFAULTS = {
  analyzer: "both",
  wordNgrams: [1, 1],
  charNgrams: [2, 5],
  minCount: 1,
  stopWords: [],
  lowercase: true,
  fold: false,
  sublinear: true,
} as const;

type Settings = TextVectorizerOptions & Required<Pick<TextVectorizerOptions, keyof typeof DEFAULTS>>;

/** The first step of a pipeline on strings: the TF-IDF of their words and of the runs of characters in those. */
export class TextVectorizer extends Transformer {
  readonly name = "TextVectorizer";
  readonly options: Settings;

  constructor(options: TextVectorizerOptions = {}) {
    super();
    this.options = withDefaults(this.name, options, textRules(), DEFAULTS);
    const { hashing, minCount, maxFeatures, analyzer, stopWords } = this.options;
    if (hashing && (minCount > 1 || maxFeatures))
      throw new SvmError("INVALID_OPTION", "Hashing keeps no vocabulary, so it cannot drop the rare terms.", [
        remedy("Leave it out", "hashing"),
      ]);
    if (analyzer === "chars" && stopWords.length > 0)
      throw new SvmError("INVALID_OPTION", "Stop words do nothing where only characters are counted.", [
        remedy("Count words", "analyzer", "words"),
      ]);
    Object.freeze(this);
  }

  /** With `hashing` and no `idf` there is nothing to learn, so `X` may be empty. A weight above 0 counts as 1. */
  fit(X: Rows, options: TransformerFitOptions = {}): TextEncoding {
    return this.#learn(X, options).step;
  }

  override fitTransform(X: Rows, options: TransformerFitOptions = {}): { step: TextEncoding; rows: CsrMatrix } {
    if (this.fit !== TextVectorizer.prototype.fit) {
      const step = this.fit(X, options);
      return { step, rows: step.transform(X) };
    }
    const { step, matrix } = this.#learn(X, options);
    return { step, rows: matrix() };
  }

  #learn(X: Rows, options: TransformerFitOptions): LearnedText {
    const { sampleWeight } = checkOptions("A transformer's fit", options, { sampleWeight: LIST });
    const texts = toDocuments(X);
    if (texts.length === 0 && (this.options.idf || !this.options.hashing))
      throw new SvmError("INVALID_DATA", "X has no rows, so there is nothing to fit.");
    const weights = texts.length > 0 ? toSampleWeights(sampleWeight, texts.length) : new Float64Array(0);
    return learnText(texts, weights, this.options, "X");
  }
}

export interface LearnedText {
  readonly step: TextEncoding;
  /** What the step gives for the training documents, without reading them again. Call it at most once. */
  matrix(): CsrMatrix;
}

/** `subject` names the texts in an error. */
export function learnText(
  texts: readonly string[],
  weights: Float64Array,
  settings: Settings,
  subject: string,
): LearnedText {
  const { lowercase, fold, sublinear, hashing, minCount, maxFeatures = Infinity, idf = !hashing } = settings;
  const normalised = texts.map((text) => normalise(text, settings));
  const surveys = analysesOf(settings).map((analysis) => surveyTerms(normalised, weights, analysis, hashing, fold));
  const kept = chooseTerms(surveys, minCount, maxFeatures);
  if (kept.every(({ length }) => length === 0)) {
    throw new SvmError("INVALID_DATA", `${subject} has no term to learn from.`, [
      ...(minCount > 1 ? [remedy("Keep rarer terms", "minCount", 1)] : []),
      ...(settings.analyzer === "words" ? [remedy("A word needs two characters. Use those", "analyzer", "chars")] : []),
    ]);
  }
  const vocabularies = surveys.map((survey, k) => vocabularyOf(survey, kept[k], idf));
  const documents = weights.filter((weight) => weight > 0).length;
  const block = (k: number): CsrMatrix => {
    const { width, frequencies } = vocabularies[k];
    return weigh(keptCounts(surveys[k], kept[k]), width, inverseFrequencies(frequencies, documents), sublinear);
  };
  return {
    step: new TextEncoding({ lowercase, fold, sublinear, documents, vocabularies }),
    matrix: () => joinColumns(surveys.map((_, k) => block(k))),
  };
}

function analysesOf({ analyzer, wordNgrams, charNgrams, stopWords: given, lowercase, fold }: Settings): Analysis[] {
  // The list is split as a document is, so that "Don't" stops what "don't" gives in the text.
  const stopWords = new Set<string>();
  const listed = normalise(given === "english" ? ENGLISH_STOP_WORDS : given.join(" "), { lowercase, fold });
  for (const entry of listed.split(/\s+/)) {
    const terms: string[] = [];
    forEachWordNgram(entry, [1, 1], new Set(), fold, (term) => terms.push(term));
    for (const term of terms.includes(entry) ? [entry] : terms) stopWords.add(term);
  }
  const analyses: Analysis[] = [
    { unit: "words", ngrams: wordNgrams, stopWords: [...stopWords] },
    { unit: "chars", ngrams: charNgrams, stopWords: [] },
  ];
  return analyses.filter(({ unit }) => analyzer === "both" || analyzer === unit);
}
