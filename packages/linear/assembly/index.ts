export { sweepCoordinates } from "./coordinates";
export { addRows, multiplyRows } from "./rows";
export { learnRows } from "./sgd";
