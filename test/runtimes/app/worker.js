import { check } from "./check.js";

export default {
  async test() {
    console.log(JSON.stringify(await check()));
  },
};
