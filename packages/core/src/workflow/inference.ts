// What the types of `trainModel`'s data and options say about its model. Nothing here runs. Where a type says too
// little, as that of a parsed file does, the model is a `Model` and takes any rows.

import type { Rows, TextVectorizerOptions } from "@svm/features";
import type { Label } from "@svm/metrics";
import type { Classifier, Model, MultiLabelModel, OneClassModel, Regressor } from "@svm/model";
import type { TrainOptions, TuningOptions } from "./options.js";

/** The model for a table of `Row`s, or for labelled rows whose targets are `Y`. */
export type InferredModel<Row extends object, Y, Options> =
  string extends Option<Options, "target">
    ? ModelFor<Option<Options, "estimator">, NonNullable<Y>, Rows>
    : HasKnownKeys<Row> extends true
      ? TableModel<Row, TargetName<Row, Option<Options, "target">>, Options>
      : ModelFor<Option<Options, "estimator">, NonNullable<Y>, Rows>;

/** The type that the caller named, if any. */
export type NamedOr<Named, Inferred> = NoInfer<[Named] extends [never] ? Inferred : Named>;

/**
 * The options as given if their names are spelt right, and otherwise the type that they should have. An inferred type
 * fits itself, so the compiler would not report a misspelling without this.
 */
export type CheckedOptions<Options, Row> = [Misspelt<Options, Row>] extends [never]
  ? Options
  : TrainOptions & { readonly target?: keyof Row | readonly (keyof Row)[] };

/** An option's type, which is `undefined` if it was left out. */
export type Option<Options, Name> = Name extends keyof Options ? Options[Name] : undefined;

type HasKnownKeys<Row> = string extends keyof Row ? false : [keyof Row] extends [never] ? false : true;

// The kind of model

type TableModel<Row extends object, Target, Options> = ModelFor<
  Option<Options, "estimator">,
  TargetCell<Row, Target>,
  readonly (Row | RowToPredict<Row, Names<Target> | Unneeded<Options> | MaybeAbsent<Row>> | ParsedRow<Row>)[]
>;

type ModelFor<Estimator, Y, X extends Rows> = Estimator extends "OneClassSVM"
  ? OneClassModel<X>
  : Estimator extends `${string}SVR`
    ? Regressor<X>
    : Estimator extends string
      ? ClassifierFor<Y, X>
      : DefaultModelFor<Y, X>;

/** Numbers may be classes or a quantity, and only their values tell, unless there are just two. */
type DefaultModelFor<Y, X extends Rows> = [Y] extends [0 | 1] | [-1 | 1] | [string | boolean] | [readonly unknown[]]
  ? ClassifierFor<Y, X>
  : [Y] extends [number]
    ? Classifier<number, X> | Regressor<X>
    : Model<X>;

/** Arrays of anything but strings may be flags, whose labels are their positions. */
type ClassifierFor<Y, X extends Rows> = [Y] extends [Label]
  ? Classifier<Y, X>
  : [Y] extends [readonly (infer Item)[]]
    ? MultiLabelModel<[Item] extends [string] ? Item : Label, X>
    : Classifier<Label, X>;

// The target

type TargetName<Row, Target> = Target extends undefined ? DefaultTarget<keyof Row> : Target;

type DefaultTarget<Key> = [LikelyTarget<Key>] extends [never] ? string : LikelyTarget<Key>;

type LikelyTarget<Key> = Key extends string
  ? Lowercase<Key> extends "target" | "label" | "class" | "y"
    ? Key
    : never
  : never;

/** Several columns give sets of their names. */
type TargetCell<Row, Target> = Target extends keyof Row
  ? NonNullable<Row[Target]>
  : Target extends readonly [string, string, ...string[]]
    ? Target[number][]
    : unknown;

// The rows to predict

/** Any cell may be missing, but the key of a column that the model reads must be there. */
type RowToPredict<Row, Optional> = Flat<
  { readonly [Key in Exclude<keyof Row, Optional>]: Cell<NonNullable<Row[Key]>> | null | undefined } & {
    readonly [Key in Extract<AnyKey<Row>, Optional>]?: unknown;
  }
>;

/** Lets in a row of unknown keys, such as `parseCsv` gives, and no row that has a key of `Row`. */
type ParsedRow<Row> = { readonly [Key in AnyKey<Row>]?: never };

/** Rows that differ in shape have a union for their type, and `keyof` gives only the keys that they share. */
type AnyKey<Row> = Row extends unknown ? keyof Row : never;

type MaybeAbsent<Row> =
  Exclude<AnyKey<Row>, keyof Row> | { [Key in keyof Row]-?: undefined extends Row[Key] ? Key : never }[keyof Row];

/** A later row may hold values that no training row had. */
type Cell<Value> = Value extends number
  ? number
  : Value extends boolean
    ? boolean
    : Value extends string | Date
      ? string | Date
      : unknown;

type Unneeded<Options> = Names<Option<Options, "ignore" | "optional" | "group" | "weight">> | Identifier;

/** The usual names of a column that is left out unasked. */
type Identifier = "id" | "uuid" | "index" | `${string}${"Id" | "ID" | "_id"}`;

type Names<Given> = Given extends readonly (infer Name)[]
  ? Name
  : Given extends `${infer First},${infer Rest}`
    ? Given | First | Names<Rest>
    : Extract<Given, string>;

/** Editors and errors then show one plain object. */
type Flat<Type> = { [Key in keyof Type]: Type[Key] } & {};

// Misspellings

type Misspelt<Options, Row> =
  | StrayKey<Options, TrainOptions>
  | StrayKey<Option<Options, "search">, TuningOptions>
  | StrayKey<Option<Options, "text">, TextVectorizerOptions>
  | (HasKnownKeys<Row> extends true ? StrayName<Names<Option<Options, "target">>, keyof Row> : never);

type StrayKey<Given, Known> = Given extends object ? Exclude<keyof Given, keyof Known> : never;

/** A name that is only known to be a string, or is a column's number, is checked when the program runs. */
type StrayName<Name, Key> = string extends Name ? never : Exclude<Name, Key | `${number}` | `${string},${string}`>;
