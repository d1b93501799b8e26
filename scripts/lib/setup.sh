# shellcheck shell=bash
# What the scripts share: messages, and getting the tools that they need. It changes to the
# repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tau
mkdir -p "$cache"

say() { printf '%s\n' "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# install_packages LIST...: installs what is missing of each scripts/packages/LIST.txt.
install_packages() {
  local list package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian, so nothing is installed. scripts/packages/ lists what is needed."
    return
  fi
  for list; do
    while read -r package; do
      if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]] &&
        ! provided_elsewhere "$package"; then
        missing+=("$package")
      fi
    done < <(grep . "scripts/packages/$list.txt" | sort -u)
  done
  ((${#missing[@]})) || return 0
  say "Installing with apt-get: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "That needs root, and there is no sudo. Install them, then run this again."
    as_root=(sudo)
  fi
  # One unreachable source must not stop an install from the others.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" ||
    die "apt-get could not install them. Mend what it reports, then run this again."
}

# Node.js often comes from outside Debian, and Debian's npm would remove it.
provided_elsewhere() { [[ $1 == npm || $1 == nodejs ]] && command -v npm >/dev/null; }

# Whether Go can build this module. From 1.21 on, it fetches the release that go.mod asks for.
go_works() {
  local version wanted
  version=$(go env GOVERSION 2>/dev/null) || return
  wanted=$(sed -n 's/^go /go/p' go.mod)
  printf '%s\n' "$wanted" "$version" | sort --check=quiet --version-sort
}

# Puts a working Go on PATH, if there is one or install_go has unpacked one.
find_go() {
  go_works && return
  PATH=$cache/go/usr/lib/go-1.23/bin:$PATH
  go_works
}

# Debian 12 has Go 1.19. Its backports have 1.23, which is unpacked into the cache, so that the
# system's package sources stay as they are.
install_go() {
  find_go && return
  say "Unpacking Go from Debian's backports into $cache/go"
  (
    mkdir -p "$cache/go/lists/partial" && cd "$cache/go" || exit
    echo "deb http://deb.debian.org/debian bookworm-backports main" >sources.list
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
      -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
    "${apt[@]}" update && "${apt[@]}" download golang-1.23-go golang-1.23-src &&
      for deb in ./*.deb; do dpkg-deb -x "$deb" . && rm "$deb"; done
  ) >"$cache/go.log" 2>&1 || true
  hash -r
  find_go || die "Go $(sed -n 's/^go //p' go.mod) or later is needed, and could not be installed. Get it from https://go.dev/dl/ and put it on PATH."
}

# use_python_tools NAME REQUIREMENTS: puts a virtual environment with those packages on PATH.
use_python_tools() {
  local venv=$cache/$1
  (
    flock 9
    # Each list includes the Python host's.
    cat "$2" python/requirements.txt | cmp -s - "$venv/requirements.txt" && exit
    say "Installing into $venv: $(grep -v '^#' "$2" | tr '\n' ' ')"
    python3 -m venv "$venv" && "$venv/bin/pip" install -q --disable-pip-version-check -r "$2" &&
      cat "$2" python/requirements.txt >"$venv/requirements.txt"
  ) 9>"$venv.lock" || die "Could not install $2. Mend what pip reports, then run this again."
  PATH=$venv/bin:$PATH
}

# build_cpp FOLDER [CMAKE_OPTION...]. TAU_WERROR=ON makes warnings errors.
build_cpp() {
  local folder=$1
  shift
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DTAU_WERROR="${TAU_WERROR:-OFF}" "$@" >&2
  cmake --build "$folder" --parallel "$(nproc)" >&2
}
