import { BOOLEAN, oneOf } from "@svm/linalg";
import type { Field } from "@svm/linalg/internal";
import { STRINGS } from "@svm/table/internal";
import { TextEncoding, type Vocabulary } from "./encoding.js";
import { NGRAMS, TEXT_WIDTH } from "./options.js";

export function readTextEncoding(field: Field): TextEncoding {
  const documents = field.get("documents").size();
  const vocabularies = field.get("vocabularies").items();
  if (vocabularies.length === 0 || vocabularies.length > 2) throw field.refuse("must have one or two vocabularies.");
  return new TextEncoding({
    lowercase: field.get("lowercase").as(BOOLEAN),
    fold: field.get("fold").value !== undefined && field.get("fold").as(BOOLEAN),
    sublinear: field.get("sublinear").as(BOOLEAN),
    documents,
    vocabularies: vocabularies.map((vocabulary) => readVocabulary(vocabulary, documents)),
  });
}

function readVocabulary(field: Field, documents: number): Vocabulary {
  const terms = field.get("terms").orNull<string[]>(STRINGS);
  const width = terms ? field.get("width").size() : field.get("width").as<number>(TEXT_WIDTH);
  if (terms && (terms.length !== width || new Set(terms).size !== width))
    throw field.get("terms").refuse(`must be ${width} different strings.`);
  const saved = field.get("frequencies");
  const frequencies = saved.value === null ? null : Array.from(saved.numbers(width));
  if (frequencies?.some((count) => count < 0 || count > documents))
    throw saved.refuse(`must be from 0 to ${documents}.`);
  return {
    unit: field.get("unit").as(oneOf("words", "chars")),
    ngrams: [...field.get("ngrams").as<[number, number]>(NGRAMS)],
    stopWords: [...field.get("stopWords").as<string[]>(STRINGS)],
    width,
    terms: terms && [...terms],
    frequencies,
  };
}
