export { sweepCoordinates } from "./coordinates";
export { pairColumns32, pairColumns64, pairSums32, pairSums64 } from "./pairs";
export { addDifference, addScaled32, addScaled64, argMaxGain, argMinSum } from "./vectors";
