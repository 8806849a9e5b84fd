// Bundles the launcher, the chat and its voice code into Sandy's static folder. With --check, fails if a committed bundle differs instead.
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { build, transform } from "esbuild";

const FOLDER = new URL("../sandy/static/sandy/", import.meta.url);
const BUNDLES = [
  { name: "widget.js", entry: "src/main.ts", format: "iife", maxGzipped: 15_000 },
  { name: "chat.js", entry: "src/chat.ts", format: "esm", maxGzipped: 26_000 },
  { name: "voice.js", entry: "src/voice/main.ts", format: "esm", maxGzipped: 6_000 },
];
const target = ["chrome111", "firefox115", "safari16.4"];

const cssAsText = {
  name: "css-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path, "utf8"), { loader: "css", minify: true, target });
      return { contents: code.trim(), loader: "text" };
    });
  },
};

/** It is in the address of each later script, so that a new launcher never gets an old one from a cache. */
async function sourceDigest() {
  const source = new URL("src/", import.meta.url);
  const names = (await readdir(source, { recursive: true })).filter((name) => /\.(ts|css)$/.test(name));
  const hash = createHash("sha256");
  for (const name of names.sort()) hash.update(await readFile(new URL(name, source)));
  return hash.digest("hex").slice(0, 10);
}

const define = { VERSION: JSON.stringify(await sourceDigest()) };

function fail(message) {
  console.error(message);
  process.exit(1);
}

for (const { name, entry, format, maxGzipped } of BUNDLES) {
  const { outputFiles } = await build({
    absWorkingDir: import.meta.dirname,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format,
    write: false,
    target,
    define,
    plugins: [cssAsText],
  });
  const script = outputFiles[0].text;
  const size = gzipSync(script, { level: 9 }).length;
  const file = new URL(name, FOLDER);

  if (size > maxGzipped) fail(`${name} is ${size} bytes gzipped, over the limit of ${maxGzipped}.`);
  if (process.argv.includes("--check")) {
    const committed = await readFile(file, "utf8").catch(() => "");
    if (committed !== script) fail(`sandy/static/sandy/${name} is stale. Run \`npm run build\` in widget/.`);
  } else {
    await mkdir(FOLDER, { recursive: true });
    await writeFile(file, script);
  }
  console.log(`${name}: ${script.length} bytes, ${size} gzipped`);
}
