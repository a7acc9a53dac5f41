#!/usr/bin/env bash
# Tries the binary in target/dist, then packs it with the manual as target/archives/fatekeeper-SYSTEM.tar.gz or .zip.
set -euo pipefail
cd "$(dirname "$0")/.."

name="fatekeeper-${1:?name the system, such as linux-x86_64}"
binary=fatekeeper
[[ $name == *windows* ]] && binary=fatekeeper.exe
folder="target/archives/$name"

rm -rf "$folder"
mkdir -p "$folder"
cp -R "target/dist/$binary" README.md CHANGELOG.md LICENSE .env.example data deploy docs "$folder"
cargo tree --locked --edges normal --prefix none --no-dedupe --format '{p}: {l}' | tail -n +2 | sort -u > "$folder/LIBRARIES.txt"

evening=$("$folder/$binary" play <<'TABLE'
/campaign create name:Trial system:imperium
/character create name:Velspere method:quick
/gm xp character:Velspere amount:100
TABLE
)
grep 'now 100 XP' <<< "$evening"

cd target/archives
if [[ $name == *windows* ]]; then 7z a "$name.zip" "$name"; else tar -czf "$name.tar.gz" "$name"; fi
rm -r "$name"
