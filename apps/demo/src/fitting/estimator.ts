import {
  type Estimator,
  LinearSVC,
  LinearSVR,
  type Model,
  NuSVC,
  NuSVR,
  OneClassSVM,
  Perceptron,
  SGDClassifier,
  SVC,
  SVR,
} from "@svm/core";
import type { ToyData } from "@svm/data";
import { type EstimatorName, optionsOf, type Settings, toleranceOf } from "../scene/settings.js";

const CONSTRUCTORS: Record<EstimatorName, new (options: object) => Estimator> = {
  SVC,
  NuSVC,
  LinearSVC,
  SGDClassifier,
  Perceptron,
  OneClassSVM,
  SVR,
  NuSVR,
  LinearSVR,
};

export function estimatorOf(settings: Settings, extras: object = {}): Estimator {
  return new CONSTRUCTORS[settings.estimator]({ ...optionsOf(settings), ...extras });
}

export function fitRows(settings: Settings, { X, y }: ToyData, extras: object = {}): Model {
  return estimatorOf(settings, { ...toleranceOf(settings), ...extras }).fit(X, y);
}
