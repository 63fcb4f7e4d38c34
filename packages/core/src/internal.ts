// For the other @svm packages, which are released in step with this one. Not a public interface.

export { formatGeneral } from "./formats/libsvm/general-format.js";
export { type Feature, type Features, featuresOf } from "./preprocessing/features.js";
