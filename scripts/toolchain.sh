# Sourced by the other scripts: goes to the repository root and puts Node 22.19+ and the pinned pnpm on PATH.
# What the machine lacks goes into .tools/, which git ignores.
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=$PWD/.tools
export TURBO_TELEMETRY_DISABLED=1

node_is_new_enough() {
  node -e 'const [major, minor] = process.versions.node.split(".").map(Number)
    process.exit(major >= 24 || (major === 22 && minor >= 19) ? 0 : 1)' 2>/dev/null
}

if ! node_is_new_enough; then
  export PATH="$tools/node/bin:$tools/npm-node/node_modules/node/bin:$PATH"
  if ! node_is_new_enough; then
    echo 'Installing Node 24 into .tools/' >&2
    if command -v micromamba >/dev/null; then
      micromamba create --yes --quiet --prefix "$tools/node" --channel conda-forge nodejs=24 >&2
    else
      npm install --silent --prefix "$tools/npm-node" node@24 >&2
    fi
    hash -r
  fi
fi

pinned_pnpm=pnpm@$(node -p 'require("./package.json").config.pnpm')
export PATH="$tools/pnpm/node_modules/.bin:$PATH"
if [ "pnpm@$("$tools/pnpm/node_modules/.bin/pnpm" --version 2>/dev/null)" != "$pinned_pnpm" ]; then
  echo "Installing $pinned_pnpm into .tools/" >&2
  npm install --silent --prefix "$tools/pnpm" "$pinned_pnpm" >&2
  hash -r
fi

# Last, so that the libraries' tools beside it shadow none of the machine's.
export PATH="$PATH:$tools/pwsh/bin"
