import { lacksSharedData, sharedPath } from "./data.js";

export default function announceSkips() {
  if (lacksSharedData) console.log(`Skipping the tests on public data sets: ${sharedPath("data")} is not there.`);
}
