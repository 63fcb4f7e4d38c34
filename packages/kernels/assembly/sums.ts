// The loops that prediction needs, so that an app that only predicts bundles no others.
export { sums32, sums64 } from "./pairs";
