const { writeFileSync } = require("node:fs");
const { check } = require("./check.js");

test("runs", async () => writeFileSync(process.env.OUTCOME, JSON.stringify(await check())), 60_000);
