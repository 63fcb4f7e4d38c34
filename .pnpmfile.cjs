// What a manifest gains when it is packed or published.

function beforePacking(manifest) {
  // Changesets makes a major release whenever a peer leaves its range, so in the workspace the range is open. Users
  // need the packages at one version.
  for (const name of Object.keys(manifest.peerDependencies ?? {}))
    if (name.startsWith("@svm/")) manifest.peerDependencies[name] = manifest.version;

  // npm refuses provenance unless this is the repository whose workflow publishes, which may be a fork.
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;
  if (server && repository)
    manifest.repository = { type: "git", ...manifest.repository, url: `git+${server}/${repository}.git` };
  return manifest;
}

module.exports = { hooks: { beforePacking } };
