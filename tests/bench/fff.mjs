// Serves fff's searches to the benchmark: a line of JSON in, the number of matching lines out.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { FileFinder } from "@ff-labs/fff-node";

function value(result) {
  if (!result.ok) throw new Error(result.error);
  return result.value;
}

const finder = value(FileFinder.create({ basePath: process.argv[2] }));
while (!value(finder.getScanProgress()).isWarmupComplete) await sleep(20);
console.log("ready");

// Its limits are lifted, since a true total takes every match.
const everything = { smartCase: false, maxFileSize: 2 ** 30, maxMatchesPerFile: 10 ** 6, pageSize: 10 ** 6 };
for await (const line of createInterface({ input: process.stdin })) {
  const { query, regex } = JSON.parse(line);
  console.log(value(finder.grep(query, { ...everything, mode: regex ? "regex" : "plain" })).totalMatched);
}
finder.destroy();
